const wholeEuros = new Intl.NumberFormat("en", { style: "currency", currency: "EUR", maximumFractionDigits: 0 });
const roughEuros = new Intl.NumberFormat("en", { style: "currency", currency: "EUR", notation: "compact" });
const dayAndMonth = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

/** A decimal arrives as a string. */
export const euros = (sum: number | string) => wholeEuros.format(Number(sum));
export const shortEuros = (sum: number) => roughEuros.format(sum);

/** The day of an ISO date or datetime, as it is written, whatever the reader's zone. */
export const day = (iso: string) => dayAndMonth.format(new Date(iso.slice(0, 10)));
