export const latentOptions = {};
