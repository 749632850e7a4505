// The entry point: meet the server, and start each view.

import { persist } from "./common/api.js";
import { byId } from "./common/dom.js";
import { reporting, say } from "./common/messages.js";
import { showView } from "./common/views.js";
import { startFiles } from "./files/view.js";
import { startLibrary } from "./library/shelf.js";
import { meetServer, server } from "./settings/server.js";
import { startDesk } from "./text/desk.js";

const problem = byId("problem");

reporting(problem, async () => {
  await persist(meetServer, (message) => say(problem, message));
  say(problem);
  startDesk();
  startFiles();
  startLibrary();
  showView();
  if (server.limits.keyRequired) byId("key").focus();
});
