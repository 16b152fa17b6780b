export function number(value) {
  if (value == null) {
    return "–";
  }
  const size = Math.abs(value);
  const style =
    size >= 1e6
      ? { notation: "compact", maximumSignificantDigits: 4 }
      : size >= 1000
        ? { maximumFractionDigits: 0 }
        : { maximumSignificantDigits: 3 };
  return Number(value).toLocaleString(undefined, style);
}

/** Amounts come as text, which Intl rounds without taking it through a double. */
export function money(amount, currency, options = {}) {
  const style = currency ? { style: "currency", currency } : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  const tiny = Number(amount) !== 0 && Math.abs(amount) < 0.01 && { maximumSignificantDigits: 2 };
  return new Intl.NumberFormat(undefined, { ...style, ...tiny, ...options }).format(amount);
}

export const signed = (amount, currency) => money(amount, currency, { signDisplay: "exceptZero" });

/** For estimates, whose cents would claim too much. */
export const about = (amount, currency) =>
  money(amount, currency, Math.abs(amount) >= 100 ? { minimumFractionDigits: 0, maximumFractionDigits: 0 } : {});

export const count = (amount, one, many = `${one}s`) => `${amount.toLocaleString()} ${amount === 1 ? one : many}`;

export const day = (time, timeZone) =>
  new Date(time).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone });

export const clock = (time, timeZone) =>
  new Date(time).toLocaleTimeString(undefined, { hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZone });

export const moment = (time, timeZone) => `${day(time, timeZone)}, ${clock(time, timeZone)}`;

export const span = ({ begin, end }, timeZone) => `${day(begin, timeZone)} to ${day(new Date(end) - 1, timeZone)}`;

const UNITS = { y: 31536000, w: 604800, d: 86400, h: 3600, m: 60, s: 1 };

export function duration(length) {
  const unit = ["d", "h", "m"].find((name) => length >= 2 * UNITS[name]) ?? "s";
  return `${Math.round(length / UNITS[unit])} ${{ d: "days", h: "hours", m: "min", s: "s" }[unit]}`;
}

/** The seconds in a text such as 1h30m; 0 if it is none. */
export const seconds = (text) =>
  [...text.matchAll(/([\d.]+)([ywdhms])/g)].reduce((sum, [, amount, unit]) => sum + amount * UNITS[unit], 0);
