import type { Host } from "../host";
import { receive } from "./receive";
import { send } from "./send";

export function registerSending(host: Host): void {
  host.command("send", (argument) => send(host, argument));
  host.projectCommand("receive", receive);
}
