export const modelOptions = {};
