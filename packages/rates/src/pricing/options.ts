export const pricingOptions = {};
