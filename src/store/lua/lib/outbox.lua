-- An outbox item is one reply:
--   reply     the seq of its event          parts      the messages that it is sent as
--   done      how many parts arrived        at         when it was queued
--   sending   the lease that was handed the next part and has not said what became of it
--   tried     the next part may have arrived           retry_at   not before this
--   reads     the inbox entries that a bot's reply answers
--   perishable   it is written afresh if it waits long    cancelled  staff came first
--   resent    a bot's reply that staff have queued again
--   handed_at when the last part was handed to a worker    asked_at   when the customer began to wait
--   failures  tries at the next part that went wrong       cause      why the last one did
--   refusals  those that the platform refused              unknown    those that may have arrived
--   introduces   it says that an AI is answering           shows_offer   it is the summary of `c.offer`
--   earlier_offer   the draft that its summary replaces, which stands again if that does not arrive
local ECHO_WAIT, MOST_UNKNOWN = 5 * SECOND, 3

local function part_id(c, item) return c.no .. '.' .. item.reply .. '.' .. item.done end

local function enqueue(c, seq, item)
  item.reply, item.at, item.done = seq, now, 0
  remember(c, seq)
  table.insert(c.outbox, item)
end

local function queue_reply(c, entry, item) enqueue(c, append(c, entry), item) end

-- Queues the bot's answer. If it ends in a summary, that becomes the chat's draft.
local function queue_answer(c, answer, item)
  local summary = answer.summary
  local made = summary and append(c, summary.entry)
  item.parts, item.introduces, item.shows_offer = answer.parts, not c.introduced or nil, made and true
  queue_reply(c, answer.entry, item)
  c.introduced = true
  if made then item.earlier_offer, c.offer = c.offer, { seq = made, ticket = summary.ticket, reply = item.reply } end
end

local function log_delivery(c, item, delivery, cause)
  local event = { event = 'delivery', reply = item.reply, outcome = delivery, cause = cause }
  -- A summary is never sent again, since a late yes to it could confirm a different request.
  event.can_resend = delivery == DELIVERY_FAILED and not item.parts[#item.parts].buttons or nil
  append(c, { json = cjson.encode(event), notable = delivery ~= DELIVERY_DELIVERED })
end

local function close_reply(c, delivery, cause)
  local item = table.remove(c.outbox, 1)
  log_delivery(c, item, delivery, cause)
  if item.done == 0 then
    unremember(c, item.reply)
    if item.introduces then c.introduced = nil end
  end
  if item.shows_offer and c.offer then
    -- A platform shows a message a moment before its answer reaches us.
    c.offer.shown_at = math.max(item.handed_at or 0, now - 100)
    if delivery ~= DELIVERY_DELIVERED then c.offer = item.earlier_offer end
  end
  if delivery == DELIVERY_FAILED then flag(c, FLAG_UNDELIVERED) end
  if delivery ~= DELIVERY_STALE then
    c.rewrites = nil
    unflag(c, function(reason) return reason == FLAG_DELAYED end)
  end
  return item
end

-- Marks the bot's unsent replies, whose messages then wait again.
-- With `resent_too`, also those that staff have sent again.
local function cancel_replies(c, resent_too)
  for _, item in ipairs(c.outbox) do
    if item.reads or resent_too and item.resent then item.cancelled = true end
  end
end

-- Closes a reply that will not go out, and puts its messages back in the inbox. They cannot be answered afresh
-- once part of it has arrived, or once staff have had to send it again, and so are left to staff.
local function take_back(c, delivery)
  local item = close_reply(c, delivery)
  if item.resent or item.done > 0 and item.reads[1] then return flag(c, FLAG_UNDELIVERED) end
  for index, message in ipairs(item.reads) do
    unremember(c, message.seq)
    table.insert(c.inbox, index, message)
  end
end

local function next_part(c, item)
  item.done, item.sending, item.tried, item.retry_at, item.failures, item.refusals, item.unknown = item.done + 1
  if item.done == #item.parts then close_reply(c, DELIVERY_DELIVERED) end
end

local function is_at_picture(item) return item.parts[item.done + 1].picture ~= nil end

-- Gives up on the next part. The rest of a reply can do without a picture, but not without words.
local function part_failed(c, item, cause)
  if not is_at_picture(item) or #item.parts == 1 then return close_reply(c, DELIVERY_FAILED, cause) end
  log_delivery(c, item, DELIVERY_PICTURE_FAILED, cause)
  flag(c, FLAG_UNDELIVERED)
  next_part(c, item)
end

-- Notes the platform's id for the part that is being sent, so that the customer can quote it.
local function note_part_id(c, item, id)
  local pictures = filter({ unpack(item.parts, 1, item.done + 1) }, function(part) return part.picture end)
  note_id(c, id, item.reply, is_at_picture(item) and #pictures or nil)
end

local function part_arrived(c, message_id)
  local item = c.outbox[1]
  if item.done == 0 and item.asked_at then
    count_today(FIGURE_ANSWERS, 1)
    count_today(FIGURE_WAIT_MS, now - item.asked_at)
  end
  next_part(c, item)
  -- A send returns an id on a channel whose echoes carry no mark of ours. The echo is then known by that id.
  if message_id then
    c.sent_ids = string.sub(digest(message_id) .. (c.sent_ids or ''), 1, 64)
  end
end

local function retry_part(c, item, wait, cause)
  if cause ~= item.cause then log_delivery(c, item, DELIVERY_RETRYING, cause) end
  item.sending, item.cause, item.retry_at, item.failures = nil, cause, now + wait, (item.failures or 0) + 1
end

-- The part may have arrived: its echo gets time to say so before it goes out again.
local function await_echo(c, item, cause)
  item.unknown = (item.unknown or 0) + 1
  retry_part(c, item, ECHO_WAIT, cause)
end
