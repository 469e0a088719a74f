-- A conversation is an append-only log and a small state that points into it, so each text is stored once.
-- The state, `c` in every script:
--   no           a serial number that stands for the customer in the audit index
--   first, next  the seq of the log's oldest event, and of the one to come
--   saved_at     when it was last written
--   inbox        waiting messages: {seq, at, sent_at, bytes, mentions}
--   paused_until until when staff have the conversation; `taken_over` is the seq of their last Take over
--   parked       its messages wait for the shop to be resumed
--   today        what the customer has cost on one date: {date, bytes, micro_usd}
--   history      seqs of the transcript, oldest first
--   outbox       replies to deliver; see outbox.lua
--   flags        reason -> when it was last raised
--   offer        the request that the customer is asked to confirm: {seq, ticket, shown_at}
--   requests     seqs of confirmed requests that wait for staff
--   links        opaque; orders and phones that staff have vouched for
--   memory       opaque; what the worker keeps between turns, learned from events since `memory_from`
local SHOP, HISTORY_LENGTH, REMIND_AFTER = 'shop', 40, 3 * MINUTE

local COLLECTIONS = { 'inbox', 'history', 'outbox', 'flags', 'requests' }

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
  local stored = call('GET', key('c', customer))
  return stored and opened(decode(stored), customer) or nil
end

local function create(customer)
  local c = opened({ no = call('INCR', key('serial')), first = 0, next = 0 }, customer)
  call('HSET', key('owners'), c.no, customer)
  return c
end

local function load_shop() return load(SHOP) or create(SHOP) end

-- Writes the state and the new events. `c` is spent afterwards.
local function save(c)
  local customer, events = c.customer, c.unsaved
  if events[1] then
    call('RPUSH', key('log', customer), unpack(events))
    call('XADD', key('audit'), '*', 'no', c.no, 'seq', c.next - #events, 'count', #events)
  end
  c.customer, c.unsaved, c.saved_at = nil, nil, now
  for _, name in ipairs(COLLECTIONS) do
    if not next(c[name]) then c[name] = nil end
  end
  call('SET', key('c', customer), encode(c))
end

-- Lets staff find the conversation by these. A second key says which event each came from, for erasure and expiry.
local function index_terms(c, terms, seq)
  for _, term in ipairs(terms or {}) do
    if call('HSET', key('terms', c.no), term, seq) == 1 then call('ZADD', key('terms'), 0, term .. ' ' .. c.no) end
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
  count_today('conversations', 1)
  if c.staff_day == ARGV[2] then count_today('needed_staff', 1) end
end

-- Counts towards the day's share only while the conversation is one of the day's, or once it becomes one.
local function needed_staff(c)
  if c.staff_day ~= ARGV[2] and call('ZSCORE', key('active', ARGV[2]), c.no) then count_today('needed_staff', 1) end
  c.staff_day = ARGV[2]
end

local function usage_today(c)
  if not c.today or c.today.date ~= ARGV[2] then c.today = { date = ARGV[2], bytes = 0, micro_usd = 0 } end
  return c.today
end

-- An alert that is already waiting is merged with this one.
local function alert(id, at)
  for _, sink in ipairs({ 'chat', 'url' }) do
    call('ZADD', key('alerts', sink), 'NX', call('GET', key('quiet', sink .. ' ' .. id)) or at, id)
  end
end

-- `entry` is {json, notable, terms}. Rare events get a second index, so that a filter finds them at once.
local function append(c, entry)
  local seq = c.next
  c.next = seq + 1
  c.unsaved[#c.unsaved + 1] = string.format('[%d,%s]', now, entry.json)
  index_terms(c, entry.terms, seq)
  if entry.notable then call('XADD', key('audit', 'notable'), '*', 'no', c.no, 'seq', seq, 'count', 1) end
  return seq
end

local function log_for_shop(entry)
  local shop = load_shop()
  append(shop, entry)
  save(shop)
end

local function read_event(c, seq)
  local saved = c.next - #c.unsaved
  if seq >= saved then return c.unsaved[seq - saved + 1] end
  return call('LINDEX', key('log', c.customer), seq - saved)
end

local function remember(c, seq)
  table.insert(c.history, seq)
  if #c.history > HISTORY_LENGTH then table.remove(c.history, 1) end
end

local function unremember(c, seq)
  c.history = filter(c.history, function(other) return other ~= seq end)
end

local function flag(c, reason, entry)
  local raised = c.flags[reason]
  c.flags[reason] = now
  -- Each call for staff has its own reason to show, but a turn that runs again calls once.
  local is_new_call = reason == 'staff_called' and c.inbox[1] and (raised or 0) < c.inbox[1].at
  if raised and not is_new_call then return end
  call('ZADD', key('flagged'), 'NX', stamp(), c.no)
  local seq = append(c, entry or { json = cjson.encode({ event = 'handover', reason = reason }), notable = true })
  if reason == 'staff_called' then c.call = seq end
  if entry and entry.for_review then call('ZADD', key('review'), stamp(), c.no .. '.' .. seq) end
  needed_staff(c)
  alert(reason .. ' ' .. c.no, now)
  alert('reminder ' .. c.no, now + REMIND_AFTER)
end

local function unflag(c, settled)
  if not next(c.flags) then return end
  for reason, since in pairs(c.flags) do
    if settled(reason, since) and not (reason == 'request' and c.requests[1]) then c.flags[reason] = nil end
  end
  if not next(c.flags) then call('ZREM', key('flagged'), c.no) end
end

local function drop_request(c, request)
  c.requests = filter(c.requests, function(seq) return seq ~= request end)
  unflag(c, function(reason) return reason == 'request' end)
end

local function read_events(c, seqs)
  local events = {}
  for index, seq in ipairs(seqs) do events[index] = { seq = seq, stored = read_event(c, seq) } end
  return events
end

-- Logs the worker's events. A hand-over among them flags the conversation, unless `superseded`.
local function record(c, entries, superseded)
  for _, entry in ipairs(entries) do
    if not entry.flag then
      append(c, entry)
    elseif not superseded then
      flag(c, entry.flag, entry)
    end
  end
end

local function is_paused(c) return (c.paused_until or 0) > now end
