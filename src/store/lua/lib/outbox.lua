-- An outbox item is one reply:
--   reply     the seq of its event          parts      the messages that it is sent as
--   done      how many parts arrived        at         when it was queued
--   sending   the lease that was handed the next part and has not said what became of it
--   tried     the next part may have arrived           retry_at   not before this
--   reads     the inbox entries that a bot's reply answers
--   perishable   it is written afresh if it waits long    cancelled  staff came first
--   resent    a bot's reply that staff have queued again
local ECHO_WAIT, MOST_UNKNOWN = 5 * SECOND, 3

local function part_id(c, item) return c.no .. '.' .. item.reply .. '.' .. item.done end

local function enqueue(c, seq, item)
  item.reply, item.at, item.done = seq, now, 0
  remember(c, seq)
  table.insert(c.outbox, item)
  -- An "ok" to this must not confirm a request that is still open.
  if c.offer then c.offer.eclipsed = true end
end

local function queue_reply(c, entry, item) enqueue(c, append(c, entry), item) end

local function log_delivery(c, item, outcome, cause)
  local event = { event = 'delivery', reply = item.reply, outcome = outcome, cause = cause }
  -- A reply with buttons asks for a yes, which by a later time would answer another request.
  event.can_resend = outcome == 'failed' and not item.parts[#item.parts].buttons or nil
  append(c, { json = cjson.encode(event), notable = outcome ~= 'delivered' })
end

local function close_reply(c, outcome, cause)
  local item = table.remove(c.outbox, 1)
  log_delivery(c, item, outcome, cause)
  if item.done == 0 then
    unremember(c, item.reply)
    if item.introduces then c.introduced = nil end
  end
  if item.shows_offer and c.offer then
    -- A platform shows a message a moment before its answer reaches us.
    if outcome == 'delivered' then c.offer.shown_at = math.max(item.handed_at, now - 100) else c.offer = nil end
  end
  if outcome == 'failed' then flag(c, 'undelivered') end
  if outcome ~= 'stale' then
    c.rewrites = nil
    unflag(c, function(reason) return reason == 'delayed' end)
  end
  return item
end

-- Marks the bot's unsent replies, whose messages then wait again.
-- With `resent_too`, also those that staff have sent again.
local function cancel_replies(c, resent_too)
  c.offer = nil
  for _, item in ipairs(c.outbox) do
    if item.reads or resent_too and item.resent then item.cancelled = true end
  end
end

-- Closes a reply that will not go out, and puts its messages back in the inbox. They cannot be answered afresh
-- once part of it has arrived, or once staff have had to send it again, and so are left to staff.
local function take_back(c, outcome)
  local item = close_reply(c, outcome)
  if item.resent or item.done > 0 and item.reads[1] then return flag(c, 'undelivered') end
  for index, message in ipairs(item.reads) do
    unremember(c, message.seq)
    table.insert(c.inbox, index, message)
  end
end

local function next_part(c, item)
  item.done, item.sending, item.tried, item.retry_at, item.failures, item.refusals, item.unknown = item.done + 1
  if item.done == #item.parts then close_reply(c, 'delivered') end
end

local function is_at_picture(item) return item.parts[item.done + 1].picture ~= nil end

-- Gives up on the next part. The rest of a reply can do without a picture, but not without words.
local function part_failed(c, item, cause)
  if not is_at_picture(item) then return close_reply(c, 'failed', cause) end
  log_delivery(c, item, 'picture_failed', cause)
  flag(c, 'undelivered')
  next_part(c, item)
end

local function part_arrived(c, message_id)
  local item = c.outbox[1]
  if item.done == 0 and item.asked_at then
    count_today('answers', 1)
    count_today('wait_ms', now - item.asked_at)
  end
  next_part(c, item)
  -- Zalo's echo carries no mark of ours, so it is known by the id that the send returned.
  if message_id and channel_of(c.customer) == 'zalo-oa' then
    c.sent_ids = string.sub(digest(message_id) .. (c.sent_ids or ''), 1, 64)
  end
end

local function retry_part(c, item, wait, cause)
  if cause ~= item.cause then log_delivery(c, item, 'retrying', cause) end
  item.sending, item.cause, item.retry_at, item.failures = nil, cause, now + wait, (item.failures or 0) + 1
end

-- The part may have arrived: its echo gets time to say so before it goes out again.
local function await_echo(c, item, cause)
  item.unknown = (item.unknown or 0) + 1
  retry_part(c, item, ECHO_WAIT, cause)
end
