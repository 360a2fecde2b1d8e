/** Builds a value on first use, so that a command which never needs it does not pay for it. */
export function lazy<T>(build: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= build();
    return value;
  };
}

const MOST_REMEMBERED = 2000;

/** Notes repeat the same few headings and labels. */
export function remembering<T>(compute: (key: string) => T | null): (key: string) => T | null {
  const known = new Map<string, T | null>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= MOST_REMEMBERED) known.clear();
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}
