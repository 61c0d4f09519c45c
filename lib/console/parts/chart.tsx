// The only code that names uPlot.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { useEvent } from "../hooks";
import { themeChanges } from "../theme";
import type { Tone } from "./basics";

export interface Line {
  label: string;
  tone: Tone;
  values: (number | null)[];
}

interface ChartProps {
  /** For those who cannot see it. */
  summary: string;
  shape: "lines" | "steps" | "bars";
  /** Seconds since 1970, or for bars their names. */
  along: number[] | string[];
  lines: Line[];
}

const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

function optionsOf(host: HTMLElement, latest: { current: ChartProps }): uPlot.Options {
  const { shape, lines } = latest.current;
  // A canvas cannot use the style sheet's variables itself.
  const colour = (name: string) => {
    host.style.outlineColor = `var(--${name})`;
    return getComputedStyle(host).outlineColor;
  };
  const font = `12px ${getComputedStyle(host).fontFamily}`;
  const axis = {
    stroke: colour("muted"),
    font,
    ticks: { show: false },
    grid: { stroke: colour("line"), width: 1 },
  };
  const bars = shape === "bars";
  const nameOfBar = (index: number | null) => String(latest.current.along[index ?? -1] ?? "");
  const paths = {
    lines: uPlot.paths.linear!(),
    steps: uPlot.paths.stepped!({ align: 1 }),
    bars: uPlot.paths.bars!({ size: [0.8] }),
  };
  return {
    width: host.clientWidth,
    height: 220,
    padding: [12, 20, 0, 0],
    cursor: { y: false, drag: { x: false } },
    scales: {
      x: bars ? { time: false, range: (_, low, high) => [low - 0.5, high + 0.5] } : {},
      y: shape === "steps" ? {} : { range: (_, _low, high) => [0, high * 1.1 || 1] },
    },
    axes: [
      {
        ...axis,
        grid: { show: false },
        space: bars ? 56 : 80,
        ...(bars && {
          size: 30,
          incrs: [1, 2, 5, 10, 20],
          values: (_: uPlot, ticks: number[]) => ticks.map(nameOfBar),
        }),
      },
      { ...axis, size: 56, values: (_, ticks) => ticks.map((tick) => brief.format(tick)) },
    ],
    series: [
      bars
        ? { label: "Reaching", value: (_, index) => nameOfBar(index) || "–" }
        : { value: "{HH}:{mm}:{ss}" },
      ...lines.map(({ label, tone }) => ({
        label,
        stroke: colour(tone),
        fill: bars ? colour(tone) : undefined,
        width: bars ? 0 : 2,
        paths: paths[shape],
        points: { show: shape === "steps" && undefined },
      })),
    ],
  };
}

export function Chart(props: ChartProps): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;
  const data: uPlot.AlignedData = [
    props.along.map((place, index) => (typeof place === "number" ? place : index)),
    ...props.lines.map((line) => line.values),
  ];
  const themes = useEvent(themeChanges, "change");
  useEffect(() => {
    const element = host.current!;
    const made = (plot.current = new uPlot(optionsOf(element, latest), data, element));
    const resizing = new ResizeObserver(() =>
      made.setSize({ width: element.clientWidth, height: made.height }),
    );
    resizing.observe(element);
    return () => {
      resizing.disconnect();
      made.destroy();
    };
  }, [themes]);
  useEffect(() => plot.current?.setData(data));
  return <div class="chart" ref={host} role="img" aria-label={props.summary} />;
}
