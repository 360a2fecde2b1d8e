/** On Windows, a drive comes as `/c/work` from Git Bash, `/cygdrive/c/work` from Cygwin and `/c:/work` from Cursor. */
export function nativePath(path: string, isWindows: boolean = process.platform === "win32"): string {
  const plain = path.replace(/^\/(?=[a-z]:[\\/])/i, "");
  if (!isWindows) return plain;
  return plain.replace(/^(?:\/cygdrive)?\/([a-z])(?:\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:/`);
}
