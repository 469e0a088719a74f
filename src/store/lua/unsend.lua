-- Erases a message that the customer has taken back, in each of its versions, and leaves a note in its place.
local REMEMBER_UNSENT = 48 * HOUR
-- How far past a message the log is read for searches that repeat it.
local MAX_EVENTS_AFTER = 200
local MIN_DISTINCT_BYTES = 12
local mark, c = unsent_mark(args.customer, args.id), load(args.customer)
if call('EXISTS', mark) == 1 then return outcome('unchanged') end

-- The message's events by seq.
local function versions()
  local found, seq = {}, c and find_id(c, args.id)
  while seq and seq >= c.first do
    local event = decode(read_event(c, seq))[2]
    if event.event ~= 'message_in' and event.event ~= 'standby' then break end
    found[seq], seq = event, event.replaces
  end
  return found
end

-- A few letters are in many queries by chance, so those count only as a whole line of one.
local function repeats(query, words)
  if #words < MIN_DISTINCT_BYTES then query, words = '\n' .. string.gsub(query, ';\n', '\n') .. '\n', '\n' .. words .. '\n' end
  return string.find(query, words, 1, true)
end

-- Look-ahead searches the shop with a message's own words, so its record holds a copy of them.
local function blank_searches(seq, message)
  local openings = { string.sub(message.text or '', 1, 40) }
  for _, attachment in ipairs(message.attachments or {}) do
    openings[#openings + 1] = string.sub(attachment.heard or attachment.title or '', 1, 40)
  end
  local start = seq + 1 - c.first
  for index, stored in ipairs(call('LRANGE', key(KEY_LOG, c.customer), start, start + MAX_EVENTS_AFTER)) do
    local blanked, query = without_query(string.match(stored, '^%[%d+,(.*)%]$'))
    if blanked and filter(openings, function(opening) return repeats(query, opening) end)[1] then
      rewrite_event(c, seq + index, blanked)
    end
  end
end

-- The next turn learns phones and order numbers again from the messages that are left. Its counters stay.
local function forget_what_was_learned()
  local memory = decode(c.memory or '{}')
  c.memory = encode({ hour = memory.hour, told = memory.told, withheld = memory.withheld })
  c.turn_outdated = c.lease and true
end

-- Whether nothing is left of what waited for staff.
local function is_all_answered()
  local last = c.history[1] and read_event(c, c.history[#c.history]) or ''
  return not c.inbox[1] and not string.find(last, '^%[%d+,{"event":"message_in"')
end

local unsent, was_waiting = versions(), c and c.inbox[1] and is_with_staff(c)
local function is_unsent(seq) return unsent[seq] end
for seq, message in pairs(unsent) do
  blank_searches(seq, message)
  rewrite_event(c, seq, args.note.json)
  withdraw_message(c, seq)
end
if next(unsent) then
  drop_files(c, is_unsent)
  drop_terms(c, is_unsent)
  forget_what_was_learned()
  if was_waiting and is_all_answered() then unflag(c, function(reason) return reason == FLAG_UNANSWERED end) end
  schedule_rewrite()
elseif c and take_room(c, args.note) then
  append(c, args.note)
end
if c then
  schedule(c)
  save(c)
end
call('SET', mark, 1, 'PX', REMEMBER_UNSENT)
return outcome('changed')
