-- Stores a webhook's events, each once, then leases up to `args.claim` due conversations.
local REMEMBER_SEEN, MOST_WAITING = 48 * HOUR, 30
local OPENS_AFTER, GREETING_WITHIN = 12 * HOUR, 5 * SECOND

local function would_open(c, event) return event.sent_at - (c.last_heard or 0) >= OPENS_AFTER end

-- A greeting's echo outran the message that set it off, and was taken for staff.
local function undo_early_echoes(c)
  local before = c.early_echo
  c.paused_until, c.staff_at = before.paused_until, before.staff_at
  c.history = filter(c.history, function(seq) return seq < before.seq end)
  for reason in pairs(before.flags or {}) do flag(c, reason) end
end

local function heard(c, event)
  if would_open(c, event) then
    c.opened_at = event.sent_at
    if c.early_echo and math.abs(c.early_echo.sent_at - event.sent_at) <= GREETING_WITHIN then undo_early_echoes(c) end
  end
  c.early_echo, c.retry_at = nil, nil
  c.last_heard = math.max(c.last_heard or 0, event.sent_at)
  if not c.blocked then touch(c) end
  return append(c, event.entry)
end

local on = {}

function on.message(c, event)
  local seq = heard(c, event)
  -- Staff in the platform's inbox saw an earlier message even if its webhook was late.
  if c.blocked or event.wordless and is_paused(c) or event.sent_at < (c.staff_at or 0) then
    remember(c, seq)
  elseif #c.inbox >= MOST_WAITING then
    c.overflowed = true
    flag(c, 'flood')
  else
    table.insert(c.inbox, { seq = seq, at = now, sent_at = event.sent_at })
  end
end

function on.standby(c, event) remember(c, heard(c, event)) end

function on.note(c, event) append(c, event.entry) end

function on.staff(c, event)
  c.staff_at = math.max(c.staff_at or 0, event.sent_at)
  staff_replied(c, event.sent_at)
  remember(c, append(c, event.entry))
  touch(c)
end

function on.inbox(c, event)
  if math.abs(event.sent_at - (c.opened_at or 0)) <= GREETING_WITHIN then return append(c, event.as_greeting) end
  local follows_another = c.early_echo and math.abs(c.early_echo.sent_at - event.sent_at) <= GREETING_WITHIN
  if would_open(c, event) and not follows_another then
    c.early_echo = {
      seq = c.next, sent_at = event.sent_at, paused_until = c.paused_until, staff_at = c.staff_at,
      flags = cjson.decode(cjson.encode(c.flags)),
    }
  end
  on.staff(c, event)
end

-- True if the event is the echo of one of our sends. One that is under way has then arrived.
local function is_own_echo(c, event)
  local item = c and c.outbox[1]
  local known = event.message_id and c and string.find(c.sent_ids or '', digest(event.message_id), 1, true)
  local awaited = item and item.tried and not known
    and (event.part == part_id(c, item) or event.message_id and event.text == item.parts[item.done + 1].text)
  if awaited then
    part_arrived(c, event.message_id)
    schedule(c)
    save(c)
  end
  return awaited or known or event.part
end

-- With `may_lease`, it gives the job of answering the event, if that can start now.
local function accept(event, may_lease)
  local c = load(event.customer)
  if is_own_echo(c, event) then return end
  local erased_at = c and c.erased_at or not c and tonumber(call('GET', key('erased', digest(event.customer))))
  if erased_at and (event.sent_at <= erased_at or not c and event.kind == 'note') then return end
  local seen = key('seen', digest(event.customer .. ' ' .. event.id))
  if call('EXISTS', seen) == 1 then return end

  c = c or create(event.customer)
  c.erased_at = erased_at or nil
  set_name(c, event.name)
  if event.alias and event.alias ~= c.alias then
    c.alias = event.alias
    call('HSET', key('aliases'), c.alias, c.customer)
  end
  on[event.kind](c, event)
  local job
  if may_lease and not c.lease and (due_at(c) or math.huge) <= now then
    job = lease(c, args.lease)
  else
    schedule(c)
    save(c)
  end
  -- Last, because scripts do not roll back: an event counts as seen only once it is stored.
  call('SET', seen, 1, 'PX', REMEMBER_SEEN)
  return job
end

-- As a rule there is one message and no backlog for it to queue behind.
local may_lease = args.claim > 0 and #args.events == 1 and call('ZCOUNT', key('due'), '-inf', now) == 0
for _, event in ipairs(args.events) do
  local job = accept(event, may_lease)
  if job then return reply({ jobs = { job } }) end
end
return claim(args.lease, args.claim)
