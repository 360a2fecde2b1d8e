// Run by the build and by the launcher's installation, since a command that only looks may write nothing.
import { setFlagsFromString } from "node:v8";
import writeFileAtomic from "write-file-atomic";
import { codeCacheIn, compileBundle, encodeCodeCache, readBundle } from "../core/base/files/code-cache";

const source = readBundle(__dirname);
// V8 would leave each function for its first call. The flag is put back, or the cache would suit no ordinary run.
setFlagsFromString("--no-lazy");
const script = compileBundle({ source });
setFlagsFromString("--lazy");
writeFileAtomic.sync(codeCacheIn(__dirname), encodeCodeCache(source, script.createCachedData()));
