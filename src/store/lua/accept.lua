-- Stores a webhook's events, each once, then leases up to `args.claim` due conversations.
local MOST_WAITING, MAX_WAITING_BYTES = 30, 32 * 1024
-- How many of one customer's photos and voice notes are fetched in a day. Later ones go to staff.
local MAX_DAILY_FILES = 60
local OPENS_AFTER, GREETING_WITHIN = 12 * HOUR, 5 * SECOND

local function would_open(c, event) return event.sent_at - (c.last_heard or 0) >= OPENS_AFTER end

-- A greeting's echo outran the message that set it off, and was taken for staff.
local function undo_early_echoes(c)
  local before = c.early_echo
  c.paused_until, c.staff_at = before.paused_until, before.staff_at
  c.history = filter(c.history, function(seq) return seq < before.seq end)
  for reason in pairs(before.flags or {}) do flag(c, reason) end
end

-- Adds a field to the event's entry, at the end, since scripts read an event's name from its start.
local function add_field(event, name, value)
  event.entry.json = string.format('%s,"%s":%s}', string.sub(event.entry.json, 1, -2), name, encode(value))
end

-- An edit names only the new text, so it keeps the rest of the message that it replaces.
local function replace_earlier(c, event)
  local earlier, edit = decode(read_event(c, event.earlier))[2], decode(event.entry.json)
  for _, name in ipairs({ 'attachments', 'referral', 'quoted' }) do
    if earlier[name] and not edit[name] then add_field(event, name, earlier[name]) end
  end
  add_field(event, 'replaces', event.earlier)
  event.is_unfetched = filter(c.unfetched, function(seq) return seq == event.earlier end)[1] ~= nil
  withdraw_message(c, event.earlier)
  return (edit.quoted or earlier.quoted or {}).seq
end

-- Ties a message to those that it quotes or replaces, and gives the seq of the quoted one.
local function link(c, event)
  local quoted, picture = find_id(c, event.quotes)
  if quoted then add_field(event, 'quoted', { seq = quoted, picture = picture }) end
  return event.earlier and replace_earlier(c, event) or quoted
end

local function append_message(c, event)
  local seq = append(c, event.entry)
  note_id(c, event.platform_id, seq)
  return seq
end

local function fetch_later(c, seq, files)
  local today = usage_today(c)
  if c.blocked or (today.files or 0) >= MAX_DAILY_FILES then return end
  today.files = (today.files or 0) + files
  table.insert(c.unfetched, seq)
end

local function heard(c, event)
  if would_open(c, event) then
    c.opened_at = event.sent_at
    if c.early_echo and math.abs(c.early_echo.sent_at - event.sent_at) <= GREETING_WITHIN then undo_early_echoes(c) end
  end
  c.early_echo, c.retry_at = nil, nil
  c.last_heard = math.max(c.last_heard or 0, event.sent_at)
  if not c.blocked then touch(c) end
  local quoted = link(c, event)
  return append_message(c, event), quoted
end

local function is_inbox_full(c)
  local bytes = 0
  for _, message in ipairs(c.inbox) do bytes = bytes + (message.bytes or 0) end
  return #c.inbox >= MOST_WAITING or bytes >= MAX_WAITING_BYTES
end

-- Staff in the platform's inbox were shown an earlier message even if its webhook was late.
local function needs_no_answer(c, event) return c.blocked or inbox_view(c, c.staff_at or 0).shows(event) end

local on = {}

-- For a message that the bot will never answer.
local function leave_to_staff(c, event, seq, reason)
  remember(c, seq)
  if not needs_no_answer(c, event) then flag(c, reason) end
end

function on.standby(c, event) leave_to_staff(c, event, heard(c, event), FLAG_STANDBY) end

function on.message(c, event)
  local seq, quoted = heard(c, event)
  if event.files > 0 or event.is_unfetched then fetch_later(c, seq, event.files) end
  -- A thumbs-up may be the answer to staff's question, which the bot could add nothing to later.
  local is_for_staff = event.wordless and is_paused(c) or inbox_view(c, c.approached_at or 0).shows(event)
  local counts_anyway = is_tap(event) and not c.blocked
  if (is_for_staff or needs_no_answer(c, event)) and not counts_anyway then
    return leave_to_staff(c, event, seq, FLAG_UNANSWERED)
  end
  if is_inbox_full(c) then
    c.overflowed = true
    flag(c, FLAG_FLOOD)
  else
    table.insert(c.inbox, {
      seq = seq, at = now, sent_at = event.sent_at, bytes = #event.entry.json, mentions = event.mentions,
      answer = (is_tap(event) or c.offer and not c.offer.eclipsed) and event.answer or nil,
      quoted = quoted, awaits_question = event.awaits_question or nil,
    })
  end
end

function on.note(c, event) append(c, event.entry) end

-- The model is told where the customer came from. Nothing was said, so a typed yes still confirms the draft.
function on.referral(c, event) add_to_history(c, append(c, event.entry)) end

-- Something that the shop sent with no person behind it. The model is shown it, since the customer was.
function on.automatic(c, event) remember(c, append_message(c, event)) end

-- `is_own_echo` has found that it is not ours.
on.unsigned = on.automatic

function on.staff(c, event)
  c.staff_at = math.max(c.staff_at or 0, event.sent_at)
  staff_replied(c, inbox_view(c, event.sent_at), event.sent_at)
  remember(c, append_message(c, event))
  touch(c)
end

function on.inbox(c, event)
  if math.abs(event.sent_at - (c.opened_at or 0)) <= GREETING_WITHIN then return append(c, event.as_automatic) end
  if not c.last_heard then
    -- Nobody has written, so it is not staff. If an earlier message turns up late, staff judge whether it was answered.
    c.approached_at = event.sent_at
    return on.automatic(c, { entry = event.as_automatic, platform_id = event.platform_id })
  end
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
    note_part_id(c, item, event.platform_id)
    part_arrived(c, event.message_id)
    schedule(c)
    save(c)
  end
  return awaited or known or event.kind == 'own_echo'
end

local FROM_CUSTOMER = { message = true, standby = true, note = true, referral = true }
-- These do not begin a new conversation with an erased customer.
local IS_INCIDENTAL = { note = true, referral = true, automatic = true, unsigned = true }

-- An event that is not kept is left to staff, who can read it in the platform's own inbox.
local function turn_away(c, event)
  if c.blocked or IS_INCIDENTAL[event.kind] then return end
  c.last_heard = math.max(c.last_heard or 0, event.sent_at)
  flag(c, FLAG_NOT_KEPT)
  save(c)
end

-- The key that says when a message's newest edit was made.
local function edit_mark(event) return seen_key(event.customer, 'edited ' .. event.platform_id) end

-- Whether a later version of the message came first, as it can when a platform retries. For an edit that is not
-- overtaken, it sets `event.earlier` to the seq of the version that it replaces.
local function is_overtaken(c, event)
  local seq = c and (event.kind == 'message' or event.kind == 'standby') and find_id(c, event.platform_id)
  if not seq then return false end
  event.earlier = seq
  return not event.is_edit or (tonumber(call('GET', edit_mark(event))) or 0) > event.sent_at
end

-- With `may_lease`, it gives the job of answering the event, if that can start now.
local function accept(event, may_lease)
  local c = load(event.customer)
  if is_own_echo(c, event) or event.unmarked and is_ours(event.customer, c, event.unmarked) then return end
  local erased_at = c and c.erased_at or not c and tonumber(call('GET', key('erased', digest(event.customer))))
  -- A time to come is from before the clock was set back, and would drop new messages.
  if erased_at and erased_at > now then erased_at = nil end
  if erased_at and (event.sent_at <= erased_at or not c and IS_INCIDENTAL[event.kind]) then return end
  local seen = seen_key(event.customer, event.id)
  if call('EXISTS', seen, unsent_mark(event.customer, event.platform_id or '')) > 0 or is_overtaken(c, event) then return end

  c = c or create(event.customer)
  if FROM_CUSTOMER[event.kind] and not take_room(c, event.entry) then return turn_away(c, event) end
  c.erased_at = erased_at or nil
  set_name(c, event.name)
  if event.alias and event.alias ~= c.alias then
    c.alias = event.alias
    call('HSET', key(KEY_ALIASES), c.alias, c.customer)
  end
  on[event.kind](c, event)
  local job
  if may_lease and not c.lease and (due_at(c) or math.huge) <= now then
    job = lease(c, args.lease)
  else
    schedule(c)
    save(c)
  end
  if event.is_edit and event.platform_id then call('SET', edit_mark(event), event.sent_at, 'PX', REMEMBER_SEEN) end
  -- Last, because scripts do not roll back: an event counts as seen only once it is stored.
  call('SET', seen, 1, 'PX', REMEMBER_SEEN)
  return job
end

-- As a rule there is one message and no backlog for it to queue behind.
local may_lease = args.claim > 0 and #args.events == 1 and call('ZCOUNT', key(KEY_DUE), '-inf', now) == 0
for _, event in ipairs(args.events) do
  local job = accept(event, may_lease)
  if job then return reply({ jobs = { job } }) end
end
return claim(args.lease, args.claim)
