import { TestRepo } from "../support/repo";

const source = (file: number) =>
  Array.from({ length: 300 }, (_, line) => `export const v${line} = ${file};\n`).join("");

export default () => ({
  open: TestRepo.create(Object.fromEntries(Array.from({ length: 30 }, (_, file) => [`src/${file}.txt`, source(file)])))
    .root,
});
