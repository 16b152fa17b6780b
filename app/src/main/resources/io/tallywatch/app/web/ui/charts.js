import uPlot from "./uPlot.esm.js";
import { fill, h } from "./dom.js";
import * as format from "./format.js";

/** They stay apart for the common kinds of colour blindness, on both backgrounds. */
export const PALETTE = ["#3b7be0", "#e8912d", "#27a384", "#b765c4", "#62b8e6", "#d9603b", "#b8a92e", "#8a93a3"];

/** A canvas needs the colour that the theme has chosen. */
function colour(name, opacity = 1) {
  const probe = document.body.appendChild(h("", { style: { color: `var(--${name})` } }));
  const [red, green, blue] = getComputedStyle(probe).color.match(/[\d.]+/g);
  probe.remove();
  return `rgba(${red}, ${green}, ${blue}, ${opacity})`;
}

function axes({ zone, small, value }) {
  const style = {
    stroke: colour("soft"),
    font: "11px system-ui, sans-serif",
    ticks: { show: false },
    grid: { stroke: colour("line", 0.7), width: 1 },
  };
  const times = (plot, ticks, axis, space, step) =>
    ticks.map((tick) =>
      step >= 86400 || format.clock(tick * 1000, zone) === "00:00"
        ? format.day(tick * 1000, zone)
        : format.clock(tick * 1000, zone),
    );
  const size = (plot, texts) => 14 + 7 * Math.max(3, ...(texts ?? []).map((text) => text.length));
  return [
    { ...style, grid: { show: false }, size: 26, gap: 8, space: 72, values: times },
    { ...style, size, space: small ? 24 : 40, values: (plot, ticks) => ticks.map(value) },
  ];
}

/** `describe` gives the lines of the readout for a point's index. */
function chart({ title, height, zone, data, describe, value = format.number, onzoom, ...options }) {
  const readout = h(".readout", { hidden: true });
  const box = h(".chart", { role: "img", "aria-label": title, style: { height: `${height}px` } }, readout);
  const setCursor = ({ cursor }) => {
    readout.hidden = cursor.idx == null;
    if (cursor.idx != null) {
      fill(
        readout,
        describe(cursor.idx)
          .filter(Boolean)
          .map((line, index) => h(index ? "" : "b", line)),
      );
      readout.style.left = `${cursor.left > box.clientWidth / 2 ? cursor.left - readout.offsetWidth + 20 : cursor.left + 80}px`;
    }
  };
  const setSelect = (plot) =>
    plot.select.width > 4 &&
    onzoom(plot.posToVal(plot.select.left, "x"), plot.posToVal(plot.select.left + plot.select.width, "x"));
  let plot;
  const sizes = new ResizeObserver(() => {
    if (!box.isConnected) {
      plot?.destroy();
      sizes.disconnect();
    } else if (plot) {
      plot.setSize({ width: box.clientWidth, height });
    } else {
      const settings = {
        ...options,
        width: box.clientWidth,
        height,
        padding: [8, 24, 0, 0],
        legend: { show: false },
        tzDate: zone && ((time) => uPlot.tzDate(new Date(time * 1000), zone)),
        axes: axes({ zone, small: height < 150, value }),
        cursor: { y: false, points: { show: false }, drag: { x: !!onzoom, setScale: false } },
        hooks: { setCursor: [setCursor], setSelect: onzoom ? [setSelect] : [] },
      };
      plot = new uPlot(settings, data, box);
    }
  });
  sizes.observe(box);
  return box;
}

const line = (stroke, more) => ({ stroke, width: 1.5, points: { show: false }, ...more });
const dots = (tone, size) => ({
  paths: () => null,
  points: { show: true, size, space: 0, width: 0, fill: colour(tone), stroke: colour(tone) },
});
const edge = () => line("transparent");

/** A series in its band, with the points that score above `threshold` marked. */
export function scoredChart(series, threshold, onzoom) {
  const rows = [];
  series.times.forEach((time, i) => {
    if (time - series.times[i - 1] > 2 * series.resolution_seconds) {
      rows.push([time - series.resolution_seconds, null, null, null, null, null, null]);
    }
    const score = series.anomaly_score[i];
    const y = series.y[i] ?? (series.y.some((one) => one != null) ? null : score);
    rows.push([
      time,
      series.yhat_upper[i],
      series.yhat_lower[i],
      series.yhat[i],
      y,
      score > threshold ? y : null,
      score,
    ]);
  });
  return chart({
    title: `The values, their expected band and ${format.count(series.anomalies, "anomalous point")}`,
    height: 190,
    onzoom,
    data: [0, 1, 2, 3, 4, 5].map((column) => rows.map((row) => row[column])),
    series: [
      {},
      edge(),
      edge(),
      line(colour("soft", 0.6), { width: 1 }),
      line(colour("accent"), { width: 1.25 }),
      dots("bad", 6),
    ],
    bands: [{ series: [1, 2], fill: colour("accent", 0.13) }],
    describe: (i) => {
      const [time, upper, lower, , y, , score] = rows[i];
      return [
        format.moment(time * 1000),
        `Value ${format.number(y)}`,
        lower != null && `Expected ${format.number(lower)} to ${format.number(upper)}`,
        `Score ${format.number(score)}`,
      ];
    },
  });
}

/** Recent values, over the band of the anomaly's own point. */
export function sparkChart(anomaly) {
  const { times, y } = anomaly.chart;
  const [begin, last] = [anomaly.begin, anomaly.last].map((time) => new Date(time) / 1000);
  return chart({
    title: "The latest values, and the range that is expected now",
    height: 104,
    data: [
      times,
      times.map(() => anomaly.yhat_upper),
      times.map(() => anomaly.yhat_lower),
      y,
      y.map((value, i) => (times[i] >= begin && times[i] <= last ? value : null)),
    ],
    series: [{}, edge(), edge(), line(colour("accent")), dots("bad", 6)],
    bands: [{ series: [1, 2], fill: colour("accent", 0.13) }],
    describe: (i) => [format.moment(times[i] * 1000), format.number(y[i])],
  });
}

const moneyAxis = (currency) => (value) =>
  format.money(value, currency, { minimumFractionDigits: 0, notation: "compact", maximumSignificantDigits: 3 });
const fromZero = { y: { range: (plot, low, high) => [Math.min(0, low), Math.max(high * 1.08, 1e-9)] } };

/** Actual against expected cost, with the excess filled in. */
export function excessChart(anomaly, zone, height) {
  const slots = anomaly.chart;
  const times = slots.map((slot) => new Date(slot.time) / 1000);
  const inside = (slot) =>
    new Date(slot.time) >= new Date(anomaly.begin) && new Date(slot.time) < new Date(anomaly.end);
  const during = (key) => slots.map((slot) => (inside(slot) ? slot[key] : null));
  const stepped = { paths: uPlot.paths.stepped({ align: 1 }) };
  return chart({
    title: "Actual and expected cost",
    height,
    zone,
    value: moneyAxis(anomaly.currency),
    scales: fromZero,
    data: [
      times,
      slots.map((slot) => slot.expected),
      slots.map((slot) => slot.actual),
      during("actual"),
      during("expected"),
    ],
    series: [
      {},
      line(colour("soft"), { ...stepped, width: 1, dash: [4, 3] }),
      line(colour("accent"), stepped),
      line(colour("bad"), stepped),
      line("transparent", stepped),
    ],
    bands: [{ series: [3, 4], fill: colour("bad", 0.16) }],
    describe: (i) => [
      format.moment(slots[i].time, zone),
      `Actual ${format.money(slots[i].actual, anomaly.currency)}`,
      `Expected ${format.money(slots[i].expected, anomaly.currency)}`,
    ],
  });
}

/** Stacked bars. Each group has a name, a colour and a cost for each time. */
export function spendChart({ times, step, currency }, groups, zone) {
  const xs = times.map((time) => new Date(time) / 1000);
  const half = { hour: 1800, day: 43200, month: 1296000 }[step];
  const tops = groups.map((group, place) =>
    xs.map((x, i) => groups.slice(0, place + 1).reduce((sum, below) => sum + Number(below.costs[i]), 0)),
  );
  const bars = uPlot.paths.bars({ size: [0.72, 64] });
  return chart({
    title: `Cost by ${step}`,
    height: 260,
    zone,
    value: moneyAxis(currency),
    scales: { ...fromZero, x: { range: () => [xs[0] - half, xs.at(-1) + half] } },
    data: [xs, ...tops.toReversed()],
    series: [
      {},
      ...groups.toReversed().map((group) => ({ fill: group.colour, width: 0, paths: bars, points: { show: false } })),
    ],
    describe: (i) => [
      `${step === "hour" ? format.moment(times[i], zone) : format.day(times[i], zone)}: ${format.money(tops.at(-1)[i], currency)}`,
      ...groups
        .toReversed()
        .map((group) => [
          h("span.key", { style: { background: group.colour } }),
          `${group.name} ${format.money(group.costs[i], currency)}`,
        ]),
    ],
  });
}

/** The month's running total, its forecast and range, and the budget. */
export function outlookChart({ days, budget, currency, lower }) {
  const joint = Math.max(
    0,
    days.findLastIndex((day) => day.past),
  );
  const ahead = (key) => days.map((day, i) => (i >= joint && (key === "total" || lower != null) ? day[key] : null));
  return chart({
    title: "The month's running total and its forecast",
    height: 150,
    zone: "UTC",
    value: moneyAxis(currency),
    scales: fromZero,
    data: [
      days.map((day) => new Date(day.day) / 1000),
      ahead("upper"),
      ahead("lower"),
      days.map(() => budget && Number(budget)),
      ahead("total"),
      days.map((day) => (day.past ? day.total : null)),
    ],
    series: [
      {},
      edge(),
      edge(),
      line(colour("warn"), { width: 1 }),
      line(colour("accent"), { dash: [4, 4], width: 2 }),
      line(colour("accent"), { width: 2 }),
    ],
    bands: [{ series: [1, 2], fill: colour("accent", 0.16) }],
    describe: (i) => [
      format.day(days[i].day, "UTC"),
      `${days[i].past ? "Spent" : "Forecast"} ${format.about(days[i].total, currency)}`,
      budget && `Budget ${format.about(budget, currency)}`,
    ],
  });
}
