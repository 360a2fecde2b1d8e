// Run by the build and by the launcher's installation, since a command that only looks may write nothing.
import { setFlagsFromString } from "node:v8";
import writeFileAtomic from "write-file-atomic";
import { codeCacheIn, compileReading } from "../core/files/code-cache";

// V8 would leave each function for its first call. The flag is put back, or the cache would suit no ordinary run.
setFlagsFromString("--no-lazy");
const script = compileReading(__dirname);
setFlagsFromString("--lazy");
writeFileAtomic.sync(codeCacheIn(__dirname), script.createCachedData());
