/** A function, class, section or statement of a file. Lines count from 0, and `end` is the line after its last. */
export type Region = {
  readonly name: string;
  /** The containers around it, which tell two methods of one name apart. */
  readonly scope: string;
  readonly start: number;
  readonly end: number;
  /** A container holds other regions, and its opening lines are a `header`. No other kinds overlap. */
  readonly kind: "container" | "header" | "import" | "code";
};
