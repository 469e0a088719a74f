-- `due` orders conversations by when they next need a worker. A leased one is due when its lease lapses,
-- which is how a dead process's work comes back.
-- While the shop is paused, conversations with waiting messages are in `parked` instead.
local STALE_AFTER = 10 * MINUTE
-- How long a photo without words waits for its question, so that both get one answer.
local QUESTION_WAIT = 4 * SECOND
-- Far more than the model reads. It bounds what a turn takes out of Redis.
local MAX_HISTORY_BYTES = 128 * 1024

local settings_fields
-- Whether the bot is paused for the whole shop, and the version of what staff have set.
local function shop_settings()
  settings_fields = settings_fields or call('HMGET', key(KEY_SETTINGS), SETTING_PAUSED, SETTING_VERSION)
  return settings_fields
end

local function is_shop_paused() return shop_settings()[1] end

local function is_with_staff(c) return is_paused(c) or is_shop_paused() end

-- Gives the waiting messages to the bot, whose wait counts from `from`.
local function give_to_bot(c, from)
  for _, message in ipairs(c.inbox) do message.at = math.max(message.at, from) end
  c.paused_until, c.retry_at, c.tries = nil
end

local function may_answer_summary(message) return message.answer end

-- Keeps every waiting message somebody's to answer: it is flagged for as long as the bot may not.
local function attend(c)
  local waits = c.inbox[1]
  if waits and is_shop_paused() then
    c.parked = true
    call('ZADD', key('parked'), 'NX', now, c.customer)
  elseif c.parked then
    c.parked = nil
    call('ZREM', key('parked'), c.customer)
    if waits and not is_paused(c) then
      give_to_bot(c, now)
      unflag(c, function(reason) return reason == FLAG_UNANSWERED end)
    end
  end
  local is_for_staff = waits and is_with_staff(c) and #filter(c.inbox, may_answer_summary) < #c.inbox
  if is_for_staff and not c.flags[FLAG_UNANSWERED] then flag(c, FLAG_UNANSWERED) end
end

local function due_at(c)
  local item, message = c.outbox[1], c.inbox[1]
  if item and item.cancelled then return now end
  if item then
    local held_until = tonumber(call('GET', key('hold', channel_of(c.customer)))) or 0
    return math.max(item.retry_at or item.at, held_until)
  end
  if c.unfetched[1] then return now end
  if message and filter(c.inbox, may_answer_summary)[1] then return math.max(message.at, c.retry_at or 0) end
  if message and not is_shop_paused() then
    local is_wordless = #filter(c.inbox, function(it) return it.awaits_question end) == #c.inbox
    return math.max(message.at + (is_wordless and QUESTION_WAIT or 0), c.paused_until or 0, c.retry_at or 0)
  end
end

-- Every change to a conversation ends here or in `advance`.
local function schedule(c)
  attend(c)
  if c.lease then return end
  local at = due_at(c)
  if at then call('ZADD', key(KEY_DUE), at, c.customer) else call('ZREM', key(KEY_DUE), c.customer) end
  return at
end

local function send_step(c, item)
  item.sending, item.tried, item.handed_at = c.lease, true, now
  return {
    step = 'send', id = part_id(c, item), part = item.parts[item.done + 1], failures = item.failures,
    stale = item.perishable and item.done == 0 and now - item.at > STALE_AFTER, last_heard = c.last_heard,
    asked_at = item.done == 0 and item.asked_at or nil,
    is_last = item.done + 1 == #item.parts and #c.outbox == 1 and #c.inbox == 0 and not item.shows_offer,
  }
end

local function fetch_step(c)
  c.fetch_tries = (c.fetch_tries or 0) + 1
  return { step = 'fetch', message = read_events(c, { c.unfetched[1] })[1], tries = c.fetch_tries }
end

local function read_history(c)
  local history, bytes = {}, 0
  for index = #c.history, math.max(1, #c.history + #c.inbox - HISTORY_LENGTH + 1), -1 do
    local stored = read_event(c, c.history[index])
    bytes = bytes + #(stored or '')
    if bytes > MAX_HISTORY_BYTES then break end
    table.insert(history, 1, { seq = c.history[index], stored = stored })
  end
  return history
end

local function answer_step(c)
  if c.paused_until and not is_paused(c) then
    -- Staff let their pause run out. The bot answers, and they are still told of the message that they left.
    if c.inbox[1].at < c.paused_until then flag(c, FLAG_UNANSWERED) end
    give_to_bot(c, c.paused_until)
  end
  local draft = read_draft(c)
  if not draft then c.offer = nil end
  c.turn_outdated = nil
  local waiting, quoted = {}, {}
  for index, message in ipairs(c.inbox) do
    waiting[index] = {
      seq = message.seq, stored = read_event(c, message.seq), sent_at = message.sent_at, mentions = message.mentions,
    }
    if (message.quoted or -1) >= c.first then quoted[#quoted + 1] = message.quoted end
  end
  return {
    step = 'answer', quoted = read_events(c, quoted), history = read_history(c), waiting = waiting,
    memory = c.memory, tries = c.tries, introduced = c.introduced, overflowed = c.overflowed, last_heard = c.last_heard,
    no = c.no, is_with_staff = is_with_staff(c) and true, draft = draft, requests = read_events(c, c.requests),
    orders = read_orders(open_orders_of(c.customer)),
    links = c.links, has_name = c.name ~= nil, language = c.language, settings_version = shop_settings()[2] or nil,
    spent_today = (call('HGET', key(KEY_DAY, ARGV[2]), FIGURE_MICRO_USD) or 0) / 1e6,
    spent_on_customer = usage_today(c).micro_usd / 1e6, discarded = c.discarded, lock_lifted = c.lock_lifted,
  }
end

-- What the lease holder does next. With nothing to do now, the lease ends.
local function advance(c)
  if (c.inbox[1] or c.outbox[1]) and is_shop_paused() then cancel_replies(c) end
  while c.outbox[1] and c.outbox[1].cancelled do take_back(c, DELIVERY_CANCELLED) end
  attend(c)
  local item = c.outbox[1]
  if item and item.sending and item.sending ~= c.lease then
    await_echo(c, item, REASON_STOPPED_DURING_SEND)
  elseif item and (item.unknown or 0) >= MOST_UNKNOWN and item.retry_at <= now then
    part_failed(c, item, REASON_NO_SEND_CONFIRMED)
    return advance(c)
  end
  local at = due_at(c)
  if at and at <= now then
    return { outcome = 'proceed', step = item and send_step(c, item) or c.unfetched[1] and fetch_step(c) or answer_step(c) }
  end
  if item and at - item.at >= MINUTE then flag(c, FLAG_DELAYED) end
  c.lease, c.op = nil, nil
  return { outcome = schedule(c) and 'postponed' or 'finished' }
end

-- Leases a conversation that is due, and gives its job unless it turns out to have nothing to do now.
local function lease(c, token)
  c.lease, c.op = token, 0
  local customer, step = c.customer, advance(c).step
  if step then call('ZADD', key(KEY_DUE), now + LEASE, customer) end
  if step and step.step == 'answer' then c.tries = (c.tries or 0) + 1 end
  save(c)
  return step and { customer = customer, step = step }
end

-- Leases up to `count` of the conversations that have waited longest.
local function claim(token, count)
  local jobs, next_due = {}, nil
  local due = call('ZRANGE', key(KEY_DUE), 0, count, 'WITHSCORES')
  for index = 1, #due, 2 do
    local customer, at = due[index], tonumber(due[index + 1])
    if at > now or index > 2 * count then
      next_due = math.min(at, next_due or at)
      break
    end
    local c = load(customer)
    local job = c and lease(c, token)
    if not c then call('ZREM', key(KEY_DUE), customer) end
    if job then jobs[#jobs + 1] = job else next_due = now end
  end
  return reply({ jobs = jobs, next_due_ms = next_due and math.max(0, next_due - now) })
end

-- Loads the conversation of a lease holder's write, and says whether the write is still to be made.
-- Writes are numbered, so that one sent again after a time-out is made once.
local function leased()
  local c = load(args.customer)
  local held = c ~= nil and c.lease == args.lease
  local fresh = not held or args.op > c.op
  -- A gap means that a failover lost a write, and with it what the turn read or logged.
  if held and args.op > c.op + 1 then c.turn_outdated = true end
  if held then c.op = math.max(c.op, args.op) end
  -- Money is spent whether or not the answer is still wanted.
  if fresh and (args.usd or 0) > 0 then
    local micro_usd = math.floor(args.usd * 1e6 + 0.5)
    count_today(FIGURE_MICRO_USD, micro_usd)
    if held then usage_today(c).micro_usd = usage_today(c).micro_usd + micro_usd end
  end
  return c, held, fresh
end

local function proceed(c)
  local next_step = advance(c)
  save(c)
  return reply(next_step)
end

-- Whether staff have dealt with the messages that a turn is answering, or the customer has taken one back.
local function is_superseded(c, reads)
  for index, seq in ipairs(reads) do
    if not c.inbox[index] or c.inbox[index].seq ~= seq then return true end
  end
  return c.turn_outdated or is_with_staff(c)
end
