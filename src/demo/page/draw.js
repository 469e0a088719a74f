// Turns bubbles and audit records into elements. Text only ever goes in as text.

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

export function drawBubble({ from, text, picture, post, time }, words) {
  const bubble = element("p", `bubble ${from}`, ...(picture ? drawPicture(picture, from, words) : [text]));
  if (post) bubble.prepend(element("span", "post", element("b", "", words.commentOn), post));
  bubble.title = new Date(time).toLocaleTimeString(document.documentElement.lang);
  return bubble;
}

function drawPicture(address, from, words) {
  const isQrCode = address.startsWith("/pay/");
  const alt = isQrCode ? words.qrCode : from === "shop" ? words.picture : words.photo;
  const image = Object.assign(element("img", ""), { src: address, alt });
  if (isQrCode) return [image, element("strong", "caution", words.doNotScan)];
  return [Object.assign(element("a", "", image), { href: address, target: "_blank" })];
}

/** One step of the trace, or nothing for a record that the page does not show. */
export function drawStep(record, earlier, words) {
  switch (record.event) {
    case "message_in":
      return element("li", "asked", element("q", "", record.text));
    case "comment":
      return element("li", "asked", `${words.comment} `, element("q", "", record.text));
    case "tool_call":
      return drawToolCall(record, words);
    case "model_call": {
      const outcome = record.error ?? words.stops[record.stop_reason] ?? record.stop_reason;
      const cost = record.cost_usd > 0 && `$${record.cost_usd.toFixed(4)}`;
      return note(record.error ? "failed" : "", words.modelCall, outcome, `${record.ms} ms`, cost);
    }
    case "handover":
      return note("flagged", words.handover, record.note);
    case "request_made":
      return note("flagged", words.requestMade, describe(record.request, words));
    case "request_confirmed":
      return note("done", words.requestConfirmed, record.order_id);
    case "request_withdrawn":
      return note("", words.requestWithdrawn);
    case "request_approved":
      return note("done", words.requestApproved, record.order_id, record.staff);
    case "request_declined":
      return note("failed", words.requestDeclined, record.staff);
    case "payment":
      return note("done", words.payment, `${record.amount.toLocaleString("vi")}đ`, record.order_id, record.staff);
    case "staff_action":
      return record.action === "order_status" ? note("flagged", words.statusSet, record.detail, record.staff) : undefined;
    case "staff_reply":
      return note("flagged", words.staffReply, record.staff);
    case "draft_discarded":
      return note("", words.redraft);
    case "delivery": {
      if (record.outcome !== "delivered") return note("failed", words.undelivered, record.cause);
      const turn = earlier.slice(earlier.findLastIndex(({ event }) => event === "message_in"));
      return note("done", words.delivered, !turn.some(isToolCall) && !turn.some(({ staff }) => staff) && words.noTool);
    }
  }
}

function describe({ kind, items, change }, words) {
  if (kind === "withdrawal") return words.withdrawRequest;
  const listed = (items ?? change.add)?.map(describeItem);
  return listed?.join(", ") ?? change.other ?? words.cancelOrder;
}

function describeItem({ quantity, name, variant, options = [] }) {
  return [`${quantity} × ${name} ${variant ?? ""}`.trim(), ...options].join(" + ");
}

export const isToolCall = ({ event }) => event === "tool_call";

function note(kind, title, ...details) {
  const rest = details.filter(Boolean).map((detail) => ` · ${detail}`);
  return element("li", `note ${kind}`, element("b", "", title), ...rest);
}

function drawToolCall(call, words) {
  const origin = element("span", "tag", call.look_ahead ? words.lookAhead : words.byModel);
  if (call.look_ahead) origin.title = words.lookAheadMore;
  const outcome = element("span", "tag outcome", call.is_error ? words.error : words.ok);
  const row = (name, value) => [element("dt", "", name), element("dd", "", value)];
  const rows = [
    ...row(words.input, drawJson(call.input)),
    ...row(words.result, call.is_error ? call.result : drawJson(parseOrKeep(call.result))),
    ...(call.proof ? row(words.proof, words.proofs[call.proof] ?? call.proof) : []),
  ];
  const header = element("header", "", element("code", "", call.tool), origin, outcome);
  const card = element("article", "", header, element("dl", "", ...rows));
  return element("li", `call ${call.is_error ? "failed" : "done"}`, card);
}

function drawJson(value) {
  if (typeof value !== "object" || value === null) return String(value);
  const line = ([key, field]) =>
    element("code", "field", element("span", "", `${key}: `), JSON.stringify(field));
  return element("div", "", ...Object.entries(value).map(line));
}

function parseOrKeep(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
