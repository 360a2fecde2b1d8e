import { type Content, committed, raw } from "../snapshots/content";
import type { Version } from "./model";

/** A version in the form that snapshots use. `commit` only lends its attributes, so it need not have the blob. */
export function contentOf(version: Version | null, commit: string | null): Content | null {
  return version?.form === "committed" && commit !== null ? committed(commit, version) : raw(version);
}
