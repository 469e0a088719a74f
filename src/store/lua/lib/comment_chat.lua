-- Where a comment meets its conversation. Nothing here sets `last_heard`, since only the person's own message
-- opens the reply window.

local function open_chat(customer)
  local c = load(customer)
  if c then return c end
  c = create(customer)
  c.erased_at = tonumber(call('GET', key('erased', digest(customer))))
  return c
end

-- The seq of the comment's event in this conversation, unless that is elsewhere or has expired.
local function logged_seq(comment, c)
  local logged = comment.logged
  return logged and logged.no == c.no and logged.seq >= c.first and logged.seq or nil
end

-- The reply reached `c` under another id than the comment's author has. A log that holds only comments moves to
-- `c`, so that the person has one conversation to read and to erase. Gives the seq of the comment, if it moved.
local function adopt_author(comment, c)
  local other = load(comment.author)
  if other and (other.last_heard or other.history[1]) then return nil end
  if comment.has_author then
    if c.alias then call('HDEL', key(KEY_ALIASES), c.alias) end
    c.alias = comment.author
    call('HSET', key(KEY_ALIASES), c.alias, c.customer)
  end
  if not other then return nil end
  local seq, shift = logged_seq(comment, other), c.next - other.first
  for _, stored in ipairs(call('LRANGE', key(KEY_LOG, other.customer), 0, -1)) do
    c.unsaved[#c.unsaved + 1], c.next = stored, c.next + 1
  end
  remove(other)
  if seq then index_terms(c, comment.reply.comment.terms, seq + shift) end
  return seq and seq + shift
end

-- The private reply has arrived in `customer`'s chat. Puts the comment and the reply in its history.
local function reply_arrived(comment, customer, message_id)
  local c, sent = open_chat(customer), comment.reply
  local seq = logged_seq(comment, c) or customer ~= comment.author and adopt_author(comment, c)
  remember(c, seq or append(c, sent.comment))
  local reply_seq = append(c, sent.entry)
  remember(c, reply_seq)
  note_id(c, message_id, reply_seq)
  log_delivery(c, { reply = reply_seq }, DELIVERY_DELIVERED)
  if not c.name then set_name(c, sent.name) end
  c.introduced = true
  touch(c)
  if sent.call then flag(c, sent.call.flag, sent.call) end
  save(c)
  if comment.left and not comment.hiding then unlist(comment) end
  comment.is_answered, comment.left, comment.cause = true, nil, nil
  set_step(comment, sent.is_published and not comment.is_removed and 'publish' or nil)
end
