export const textbookOptions = {};
