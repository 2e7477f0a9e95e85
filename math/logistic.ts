export const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

export const logit = (chance: number): number => Math.log(chance / (1 - chance));

/** A chance with its log-odds moved. Nothing moves a chance of 0. */
export const shifted = (chance: number, shift: number): number =>
  shift === 0 ? chance : logistic(logit(chance) + shift);
