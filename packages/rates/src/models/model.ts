/** A model's parameters by name. */
export type Params<Name extends string = string> = Record<Name, number>;

/** How the rate behaves around `level`, its mean. Data tell these well even where they tell parameters badly. */
export interface Local {
  level: number;
  /** μ. */
  drift: number;
  /** −dμ/dr. */
  speed: number;
  /** ½ d²μ/dr². */
  curvature: number;
  /** σ. */
  vol: number;
  /** d ln σ/dr. */
  logVolSlope: number;
}

export type Coordinate = Exclude<keyof Local, 'level'>;

type OfRate<Name extends string> = { at(rate: number, params: Params<NoInfer<Name>>): number }['at'];

/** `dr = drift(r) dt + vol(r) dB`, in the rate's own unit per year. One declaration serves fitting and simulation. */
export interface ShortRateModel<Name extends string = string> {
  /** Typical parameters, in percent, for a path from 5. Simulation defaults to them, and a fit may start from them. */
  defaults: Params<Name>;
  /** Whether the model is defined for positive rates only. */
  positive?: boolean;
  drift: OfRate<Name>;
  vol: OfRate<Name>;
  variance: OfRate<Name>;
  /** Parameters that stay positive: they are sought, and get their intervals, in logs. Default: `sigma`. */
  logScale?: NoInfer<Name>[];
  /**
   * The parameters that behave as `local` does, as far as the `free` coordinates go. A fit then searches those, from
   * closed-form values, and needs no start in any unit. Each coordinate chiefly sets the parameter in its place.
   */
  matching?: { free: Coordinate[]; params(local: Local): Params<NoInfer<Name>> };
  /** Parameters that are something well known divided by `divisor`, and so unbounded if its interval holds zero. */
  ratios?: { names: NoInfer<Name>[]; divisor(params: Params<NoInfer<Name>>): number };
  /**
   * The `alpha` and `beta` that match a drift of β(α − r), at levels with that mean and standard deviation. A default
   * fit takes them from the window's bias-corrected line.
   */
  fromLine?(
    line: Params<'alpha' | 'beta'>,
    levels: { level: number; spread: number },
  ): Params<'alpha' | 'beta'>;
  /** Those parameters that change when the rate is multiplied by `by`. */
  rescaled?(params: Params<NoInfer<Name>>, by: number): Partial<Params<NoInfer<Name>>>;
  /** A parameter that is a level of the rate, and so is given back without any shift. */
  levelParam?: NoInfer<Name>;
}

/** A model with either its vol or its variance. */
export type ModelDeclaration<Name extends string> = Omit<ShortRateModel<Name>, 'vol' | 'variance'> &
  ({ vol: OfRate<Name> } | { variance: OfRate<Name> });

/** Declares a model. `defaults`, `drift` and `vol` are enough. */
export function defineModel<Name extends string>(declared: ModelDeclaration<Name>): ShortRateModel<Name> {
  return 'vol' in declared
    ? { ...declared, variance: (rate, params) => declared.vol(rate, params) ** 2 }
    : { ...declared, vol: (rate, params) => Math.sqrt(Math.max(declared.variance(rate, params), 0)) };
}

/** What a model adds to the rate: the `shift` given if it needs positive rates, and otherwise nothing. */
export function shiftOf({ positive }: ShortRateModel, { shift }: { shift?: number }): number {
  return (positive && shift) || 0;
}
