type Measured = { name: string; value: number; unit?: "ms" | "MB" | "kB" | "" };

/** One row of the table. The unit defaults to milliseconds; a count has the unit "". With no target it only informs. */
export type Figure =
  | (Measured & { baseline: { name: string; value: number }; target?: { atMost: number } | { timesFaster: number } })
  | (Measured & { baseline?: undefined; target?: { atMost: number } });

/** `atMost` bounds the ratio to the baseline, or the value itself when there is none. Null: it has no target. */
export function isMet({ value, baseline, target }: Figure) {
  if (!target) return null;
  if ("timesFaster" in target) return baseline !== undefined && baseline.value / value >= target.timesFaster;
  return (baseline ? value / baseline.value : value) <= target.atMost;
}

/** As Markdown, so that it can be pasted into the docs. */
export function table(figures: Figure[]) {
  const header = ["Work", "Figure", "Baseline", "Ratio", "Target", "Result"];
  const rows = figures.map(cells);
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)));
  return [header, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}

function cells(figure: Figure) {
  const { name, value, unit = "ms", baseline, target } = figure;
  const amount = (number: number) => `${rounded(number)} ${unit}`.trim();
  const met = isMet(figure);
  const result = met === null ? "" : met ? "met" : "MISSED";
  if (!baseline) return [name, amount(value), "", "", figure.target ? `≤ ${amount(figure.target.atMost)}` : "", result];
  const compared = [name, amount(value), `${amount(baseline.value)} (${baseline.name})`];
  if (target && "timesFaster" in target) {
    return [...compared, `${rounded(baseline.value / value)}× faster`, `≥ ${target.timesFaster}× faster`, result];
  }
  return [...compared, `${rounded(value / baseline.value)}×`, target ? `≤ ${target.atMost}×` : "", result];
}

function rounded(number: number) {
  return (number >= 100 ? Math.round(number) : Number(number.toPrecision(3))).toLocaleString("en-US");
}
