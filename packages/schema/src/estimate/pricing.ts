/** What the fitted dynamics imply, with the symbol taken as the short rate. */
export const pricingFields = {};
