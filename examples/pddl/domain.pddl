; A ferry that takes one car at a time. Whatever is on board drives off at the other side.
(define (domain ferry)
  (:requirements :adl :action-costs)
  (:types car bank)
  (:predicates (at ?car - car ?bank - bank) (aboard ?car - car) (moored ?bank - bank))
  (:functions (distance ?from ?to - bank) (total-cost))

  (:action board
    :parameters (?car - car ?bank - bank)
    :precondition (and (at ?car ?bank) (moored ?bank) (forall (?other - car) (not (aboard ?other))))
    :effect (and (aboard ?car) (not (at ?car ?bank)) (increase (total-cost) 1)))

  (:action sail
    :parameters (?from ?to - bank)
    :precondition (and (moored ?from) (not (= ?from ?to)))
    :effect (and (not (moored ?from)) (moored ?to) (increase (total-cost) (distance ?from ?to))
                 (forall (?car - car) (when (aboard ?car) (and (not (aboard ?car)) (at ?car ?to)))))))
