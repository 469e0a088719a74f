local function load_numbered(no)
  local customer = call('HGET', key('owners'), no)
  return customer and customer ~= SHOP and load(customer) or nil
end

-- The transcript's last message, and the customer's last.
local function last_messages(c)
  local last
  for index = #c.history + #c.inbox, 1, -1 do
    local seq = c.history[index] or c.inbox[index - #c.history].seq
    local logged = { seq = seq, stored = read_event(c, seq) }
    local event = string.match(logged.stored or '', '^%[%d+,{"event":"([%a_]+)"')
    if event and event ~= 'staff_action' and event ~= 'referral' then last = last or logged end
    if event == 'message_in' or event == 'comment' then return last, logged end
  end
  return last
end

-- What the console shows of a conversation.
local function summary(c)
  local last, asked = last_messages(c)
  local since = call('ZSCORE', key(KEY_FLAGGED), c.no)
  local note = c.flags[FLAG_STAFF_CALLED] and c.call
  return {
    no = c.no, customer = c.customer, name = c.name, flags = c.flags, links = c.links, blocked = c.blocked,
    flagged_since = since and math.floor(since / 1000) or nil, paused_until = is_paused(c) and c.paused_until or nil,
    last_heard = c.last_heard, first = c.first, next = c.next, unsent = #c.outbox, requests = read_events(c, c.requests),
    locked = call('EXISTS', key('guesses', digest('lock' .. c.customer))) == 1,
    language = c.language, draft = read_draft(c), last = last, asked = asked,
    call = note and note >= c.first and { seq = note, stored = read_event(c, note) } or nil,
  }
end
