export type GitRun = { readonly args: readonly string[]; readonly exitCode: number; readonly milliseconds: number };

export type GitResult = { readonly stdout: Buffer; readonly stderr: string; readonly exitCode: number };
