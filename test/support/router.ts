import { TestRepo } from "./repo";

export const ROUTER = `import { carriers } from "./carriers";

export function prefixOf(number: string) {
  const digits = number.trim().toUpperCase();
  return digits.slice(0, 2);
}

export function carrierFor(number: string) {
  const prefix = prefixOf(number);
  const found = carriers.find((each) => each.prefix === prefix);
  return found ?? carriers[0];
}

export function describe(number: string) {
  const label = "Parcel " + number;
  return label + " by " + carrierFor(number).name;
}
`;

export const CARRIER_FOR = ROUTER.split("\n").slice(7, 12).join("\n");

/** Each changes one function of the router. The first also moves the others two lines down. */
export const inPrefixOf = (text = ROUTER) => text.replace("  return digits", "  check(digits);\n  log(digits);\n$&");
export const inCarrierFor = (text = ROUTER, result = "null") => text.replace("carriers[0]", result);
export const inDescribe = (text = ROUTER) => text.replace("Parcel ", "Packet ");

export const withRouter = () => TestRepo.create({ "src/router.ts": ROUTER, "README.md": "Parcels\n" });
