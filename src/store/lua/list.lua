-- A page of conversations, newest first, from the narrowest index that the filter allows.
-- The scan is bounded, so a page may be short and still have a next one.
local PAGE, MOST_SCANNED = 30, 300
local indexes = {}
if args.state == STATE_FLAGGED then
  indexes = { key(KEY_FLAGGED) }
elseif args.state == STATE_PAUSED then
  indexes = { key('paused') }
elseif args.state == STATE_BLOCKED then
  indexes = { key('blocked') }
elseif args.day then
  indexes = { key('active', args.day) }
else
  for index, channel in ipairs(args.channels) do indexes[index] = key('recent', channel) end
end

-- A pause that lapses stays in its index.
local oldest = args.state == STATE_PAUSED and string.format('%d', (now - PAUSE - MINUTE) * 1000) or '-inf'
local candidates = {}
for _, index in ipairs(indexes) do
  local found = call('ZRANGE', index, args.before and '(' .. args.before or '+inf', oldest, 'BYSCORE', 'REV',
    'LIMIT', 0, MOST_SCANNED + 1, 'WITHSCORES')
  for at = 1, #found, 2 do candidates[#candidates + 1] = { no = found[at], score = tonumber(found[at + 1]) } end
end
table.sort(candidates, function(a, b) return a.score > b.score end)

local function fits(c)
  local states = { [STATE_FLAGGED] = next(c.flags), [STATE_PAUSED] = is_paused(c), [STATE_BLOCKED] = c.blocked }
  states[STATE_BOT] = not (next(c.flags) or is_paused(c) or c.blocked)
  return (not args.state or states[args.state])
    and (#args.channels > 1 or channel_of(c.customer) == args.channels[1])
    and (not args.day or call('ZSCORE', key('active', args.day), c.no))
end

local page = {}
for position, candidate in ipairs(candidates) do
  local c = load_numbered(candidate.no)
  if c and fits(c) then page[#page + 1] = summary(c) end
  if (#page == PAGE or position == MOST_SCANNED) and candidates[position + 1] then
    return reply({ conversations = page, next = string.format('%d', candidate.score) })
  end
end
return reply({ conversations = page })
