import { packageExtension } from "../../launch/vsix.mjs";

export default function packageOnce() {
  process.env.CHECKPOINT_TEST_VSIX = packageExtension("out/extension.vsix");
}
