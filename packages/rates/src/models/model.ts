/** A model's parameters by name. */
export type Params<Name extends string = string> = Record<Name, number>;

/** `dr = drift(r) dt + vol(r) dB`, in the rate's own unit per year. One declaration serves fitting and simulation. */
export interface ShortRateModel<Name extends string = string> {
  /** Typical parameters, in percent, for a path from 5. They name the parameters, and simulation defaults to them. */
  defaults: Params<Name>;
  /** Whether the model is defined for positive rates only. */
  positive?: boolean;
  drift(rate: number, params: Params<NoInfer<Name>>): number;
  vol(rate: number, params: Params<NoInfer<Name>>): number;
}

/** Declares a model, with its parameters' names checked by the compiler. */
export function defineModel<Name extends string>(model: ShortRateModel<Name>): ShortRateModel<Name> {
  return model;
}
