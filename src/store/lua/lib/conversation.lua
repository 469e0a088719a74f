-- A conversation is a log and a small state that points into it, so each text is stored once. The log only grows, but
-- a customer's message is rewritten in its place when its media have been fetched, or when it is unsent.
-- The state is `c` in every script. A field is absent when it is false or empty. Times are milliseconds.
-- `make lint` refuses a field that is not listed here.
--
-- Who it is
--   no             a serial number that stands for the customer in indexes
--   name           the customer's name on the platform
--   alias          a second id that the platform has for the customer, such as the one on their comments
--   links          opaque; orders and phones that staff have vouched for
--   blocked        staff have blocked the customer
--   erased_at      when the customer was last erased; events sent before then are dropped
--   today          what the customer has cost on one date: {date, bytes, files, micro_usd}
-- The log
--   first          the seq of the log's oldest event
--   next           the seq of the event to come
--   history        seqs of the transcript, oldest first
--   saved_at       when the state was last written, which shows a clock that was set back
-- Messages in
--   inbox          waiting messages: {seq, at, sent_at, bytes, mentions, answer, quoted, awaits_question}
--                  `answer` is 'tap' or 'typed' if the message may answer a summary, which counts in a pause too
--                  `quoted` is the seq of the message that it replies to
--                  `awaits_question` marks a photo or post without words, whose answer waits a moment for them
--   unfetched      seqs of the messages whose photos and voice notes are yet to be fetched
--   fetch_tries    how often the first of those has been handed to a worker
--   overflowed     more messages came than may wait; the rest are only in the log
--   last_heard     when the customer last wrote, on the platform's clock
--   opened_at      when they wrote first, or after a long silence, which may set off the platform's greeting
--   approached_at  when the shop wrote from the platform's inbox to someone who had never written
--   early_echo     an echo that was taken for staff and may prove to be a greeting, with what to restore then:
--                  {seq, sent_at, paused_until, staff_at, flags}
-- The worker
--   lease          the token of the worker that holds the conversation
--   op             the number of that worker's last write
--   tries          turns begun on the waiting messages without a commit
--   turn_outdated  a message was unsent or a write was lost since the turn under way began, so its reply is discarded
--   retry_at       the waiting messages are not answered before this
--   discarded      replies that gave way to a newer message since the last reply
--   parked         its messages wait for the shop to be resumed
--   memory         opaque; what the worker keeps between turns
--   memory_from    the seq of the oldest event that `memory` was learned from
--   language       of the customer's last message that was clearly in one
--   lock_lifted    staff have lifted the lock on lookups since the last reply
-- Replies out
--   outbox         replies to deliver; see outbox.lua
--   introduced     the customer has been told, since staff last wrote, that an AI is answering
--   rewrites       how many replies in a row went stale before they could be sent
--   sent_ids       digests of the last four message ids that sends returned, joined, newest first
-- Requests
--   offer          the draft, which the customer is asked to confirm: {seq, ticket, reply, shown_at, message_ids,
--                  eclipsed}. `reply` is the seq of its summary, and `eclipsed` says that something was said since
--   requests       seqs of confirmed requests that wait for staff, placed orders among them
-- Staff
--   flags          reason -> when it was last raised
--   call           the seq of the model's last call for staff, which holds its note
--   paused_until   until when staff have the conversation
--   taken_over     the seq of their last Take over
--   staff_at       when they last replied from outside the console, on the platform's clock
--   staff_day      the last date on which the conversation needed staff
-- Only while a script runs, never stored
--   customer       the customer's id, or SHOP
--   unsaved        events that `save` will add to the log
local HISTORY_LENGTH, REMIND_AFTER = 40, 3 * MINUTE
-- How long staff keep a conversation after they act on it.
local PAUSE = 30 * MINUTE
-- How long staff can confirm a draft for the customer.
local DRAFT_KEPT = DAY

-- An event that is stored leaves a mark for this long, so that its redelivery is dropped.
local REMEMBER_SEEN = 48 * HOUR

local function seen_key(subject, id) return key('seen', digest(subject .. ' ' .. id)) end

local COLLECTIONS = { 'inbox', 'history', 'outbox', 'flags', 'requests', 'unfetched' }

-- Moves the state's times back with a clock that was set back, so that nothing waits for it to catch up.
local function follow_clock_back(c)
  local by = c.saved_at - now
  local function move(holder, ...)
    for _, name in ipairs({ ... }) do holder[name] = holder[name] and holder[name] - by end
  end
  move(c, 'paused_until', 'retry_at', 'staff_at', 'approached_at', 'opened_at', 'erased_at')
  move(c.offer or {}, 'shown_at')
  for reason in pairs(c.flags) do move(c.flags, reason) end
  for _, message in ipairs(c.inbox) do move(message, 'at', 'sent_at') end
  for _, item in ipairs(c.outbox) do
    move(item, 'at', 'retry_at', 'asked_at')
    for _, message in ipairs(item.reads or {}) do move(message, 'at', 'sent_at') end
  end
end

local function opened(c, customer)
  c.customer, c.unsaved = customer, {}
  for _, name in ipairs(COLLECTIONS) do c[name] = c[name] or {} end
  if (c.saved_at or 0) > now then follow_clock_back(c) end
  return c
end

local function load(customer)
  local stored = call('GET', key(KEY_STATE, customer))
  return stored and opened(decode(stored), customer) or nil
end

local function create(customer)
  local c = opened({ no = call('INCR', key(KEY_SERIAL)), first = 0, next = 0 }, customer)
  call('HSET', key('owners'), c.no, customer)
  return c
end

-- Writes the state and the new events. `c` is spent afterwards.
local function save(c)
  local customer, events = c.customer, c.unsaved
  if events[1] then
    call('RPUSH', key(KEY_LOG, customer), unpack(events))
    call('XADD', key(KEY_AUDIT), '*', 'no', c.no, 'seq', c.next - #events, 'count', #events)
  end
  c.customer, c.unsaved, c.saved_at = nil, nil, now
  for _, name in ipairs(COLLECTIONS) do
    if not next(c[name]) then c[name] = nil end
  end
  call('SET', key(KEY_STATE, customer), encode(c))
end

-- Lets staff find the conversation by these. A second key says which event each came from, for erasure and expiry.
local function index_terms(c, terms, seq)
  for _, term in ipairs(terms or {}) do
    if call('HSET', key(KEY_TERMS, c.no), term, seq) == 1 then call('ZADD', key(KEY_TERMS), 0, term .. ' ' .. c.no) end
  end
end

local function set_name(c, name)
  if not name or name.text == c.name then return end
  c.name = name.text
  index_terms(c, name.terms, 'name')
end

-- Moves the conversation to the top of staff's lists.
local function touch(c)
  local score = stamp()
  call('ZADD', key('recent', channel_of(c.customer)), score, c.no)
  if call('ZADD', key('active', ARGV[2]), score, c.no) == 0 then return end
  count_today(FIGURE_CONVERSATIONS, 1)
  if c.staff_day == ARGV[2] then count_today(FIGURE_NEEDED_STAFF, 1) end
end

-- Counts towards the day's share only while the conversation is one of the day's, or once it becomes one.
local function needed_staff(c)
  if c.staff_day ~= ARGV[2] and call('ZSCORE', key('active', ARGV[2]), c.no) then count_today(FIGURE_NEEDED_STAFF, 1) end
  c.staff_day = ARGV[2]
end

local function usage_today(c)
  if not c.today or c.today.date ~= ARGV[2] then c.today = { date = ARGV[2], bytes = 0, micro_usd = 0 } end
  return c.today
end

-- Every `Sink`: each device that takes push notifications, and those that settings may turn on.
local function all_sinks() return { SINK_CHAT, SINK_TELEGRAM, SINK_URL, unpack(call('HKEYS', key(KEY_DEVICES))) } end

-- An alert that is already waiting is merged with this one.
local function alert(id, at)
  for _, sink in ipairs(all_sinks()) do
    call('ZADD', key(KEY_ALERTS, sink), 'NX', call('GET', key('quiet', sink .. ' ' .. id)) or at, id)
  end
end

-- `entry` is {json, notable, terms}. Rare events get a second index, so that a filter finds them at once.
local function append(c, entry)
  local seq = c.next
  c.next = seq + 1
  c.unsaved[#c.unsaved + 1] = string.format('[%d,%s]', now, entry.json)
  index_terms(c, entry.terms, seq)
  if entry.notable then call('XADD', key(KEY_AUDIT, 'notable'), '*', 'no', c.no, 'seq', seq, 'count', 1) end
  return seq
end

-- Gives a function that logs `entry` for the whole shop. The reading is done now, before the script's first write.
local function prepare_shop_log(entry)
  local stored = load(SHOP)
  return function()
    local shop = stored or create(SHOP)
    append(shop, entry)
    save(shop)
  end
end

local function read_event(c, seq)
  local saved = c.next - #c.unsaved
  if seq >= saved then return c.unsaved[seq - saved + 1] end
  return call('LINDEX', key(KEY_LOG, c.customer), seq - saved)
end

-- Puts other JSON in the place of a saved event, which keeps its time.
local function rewrite_event(c, seq, json)
  local time = string.match(read_event(c, seq), '%d+')
  call('LSET', key(KEY_LOG, c.customer), seq - c.first, string.format('[%s,%s]', time, json))
end

-- Notes where the log has the message that the platform calls `id`. A reply's pictures are messages of their own,
-- so the first is noted as seq + 0.01, and so on.
local function note_id(c, id, seq, nth_picture)
  if id then call('ZADD', key(KEY_IDS, c.no), seq + (nth_picture or 0) / 100, digest(id)) end
end

-- The seq that `note_id` was given, and the index of the picture from 0 if it is one.
local function find_id(c, id)
  local score = id and tonumber(call('ZSCORE', key(KEY_IDS, c.no), digest(id)))
  if not score then return nil end
  local nth_picture = math.floor(score % 1 * 100 + 0.5)
  return math.floor(score), nth_picture > 0 and nth_picture - 1 or nil
end

-- The key that says that a message was unsent, in case it or an edit of it is delivered afterwards.
local function unsent_mark(customer, id) return key('seen', digest(customer .. ' unsent ' .. id)) end

local function add_to_history(c, seq)
  table.insert(c.history, seq)
  if #c.history > HISTORY_LENGTH then table.remove(c.history, 1) end
end

-- Adds something that was said to the transcript. A typed yes may now answer that, and so no longer confirms the draft.
local function remember(c, seq)
  add_to_history(c, seq)
  if c.offer then c.offer.eclipsed = true end
end

local function unremember(c, seq)
  c.history = filter(c.history, function(other) return other ~= seq end)
end

-- Takes a customer's message out of all that the model reads or is to answer.
local function withdraw_message(c, seq)
  local function is_other(message) return message.seq ~= seq end
  unremember(c, seq)
  c.inbox = filter(c.inbox, is_other)
  c.unfetched = filter(c.unfetched, function(other) return other ~= seq end)
  for _, item in ipairs(c.outbox) do
    local others = item.reads and filter(item.reads, is_other)
    -- An answer to it that has yet to go out is written afresh.
    if others and #others < #item.reads then item.reads, item.cancelled = others, item.cancelled or item.done == 0 or nil end
  end
end

local function flag(c, reason, entry)
  -- The promised person has been called already.
  if reason == FLAG_PROMISED and (c.flags[FLAG_STAFF_CALLED] or c.flags[FLAG_LATE] or c.flags[FLAG_GUESSING]) then return end
  local raised = c.flags[reason]
  c.flags[reason] = now
  -- Each call for staff has its own reason to show, but a turn that runs again calls once.
  local is_new_call = reason == FLAG_STAFF_CALLED and c.inbox[1] and (raised or 0) < c.inbox[1].at
  if raised and not is_new_call then return end
  call('ZADD', key(KEY_FLAGGED), 'NX', stamp(), c.no)
  local seq = append(c, entry or { json = cjson.encode({ event = 'handover', reason = reason }), notable = true })
  if reason == FLAG_STAFF_CALLED then c.call = seq end
  if entry and entry.for_review then call('ZADD', key(KEY_REVIEW), stamp(), c.no .. '.' .. seq) end
  needed_staff(c)
  alert(reason .. ' ' .. c.no, now)
  alert(ALERT_REMINDER .. ' ' .. c.no, now + REMIND_AFTER)
end

local function unflag(c, settled)
  if not next(c.flags) then return end
  for reason, since in pairs(c.flags) do
    if settled(reason, since) and not (reason == FLAG_REQUEST and c.requests[1]) then c.flags[reason] = nil end
  end
  if not next(c.flags) then call('ZREM', key(KEY_FLAGGED), c.no) end
end

local function drop_request(c, request)
  c.requests = filter(c.requests, function(seq) return seq ~= request end)
  unflag(c, function(reason) return reason == FLAG_REQUEST end)
end

local function read_events(c, seqs)
  local events = {}
  for index, seq in ipairs(seqs) do events[index] = { seq = seq, stored = read_event(c, seq) } end
  return events
end

-- The draft as Rust reads it, unless it is too old.
local function read_draft(c)
  local offer = c.offer
  if not offer or offer.seq < c.first or now - (offer.shown_at or now) > DRAFT_KEPT then return nil end
  return {
    made = read_events(c, { offer.seq })[1], ticket = offer.ticket, shown_at = offer.shown_at,
    eclipsed = offer.eclipsed, message_ids = offer.message_ids,
  }
end

local function is_tap(message) return message.answer == 'tap' end

-- If the event is a search of the shop: its JSON without the query, and the query.
local function without_query(json)
  local head, input, tail = string.match(json, '^({"event":"tool_call","tool":"' .. TOOL_SEARCH_SHOP
    .. '","input":)({"query":".-"})(,"result":.*)$')
  if head then return head .. '{"query":"…"}' .. tail, decode(input).query end
end

-- Logs the worker's events. A hand-over among them flags the conversation, unless `superseded`.
local function record(c, entries, superseded)
  for _, entry in ipairs(entries) do
    -- The turn may have searched with words that the customer has since unsent.
    if c.turn_outdated then entry.json = without_query(entry.json) or entry.json end
    if not entry.flag then
      append(c, entry)
    elseif not superseded then
      flag(c, entry.flag, entry)
    end
  end
end

local function is_paused(c) return (c.paused_until or 0) > now end
