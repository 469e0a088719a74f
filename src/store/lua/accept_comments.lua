-- Stores a webhook's comments, each once, and queues what is to be done about them.
local on = {}

-- The comment as it is stored, or a new one.
local function open_comment(event)
  local comment = load_comment(event.id)
  if comment then return comment end
  call('ZADD', comments_key('all'), rank(event, now), event.id)
  call('ZADD', comments_key('by', event.author), 0, event.id)
  return {
    id = event.id, post = event.post, author = event.author, has_author = event.has_author, json = event.json,
    has_phone = event.has_phone, at = now, max_wait = event.max_wait_ms,
  }
end

local function begin_hiding(comment, hiding)
  if not hiding or comment.hiding then return end
  comment.hiding = hiding
  if hiding == HIDING_WAITING then call('ZADD', comments_key('hiding'), now, comment.id) end
  list_for_staff(comment)
end

local function is_erased(event)
  local erased_at = tonumber(call('GET', key('erased', digest(event.author))))
  return erased_at and event.sent_at <= erased_at and erased_at <= now
end

function on.added(event)
  if is_erased(event) then return end
  local comment = open_comment(event)
  begin_hiding(comment, event.hiding)
  if event.left then
    leave_comment(comment, event.left)
  elseif event.wants_reply and not (comment.step or comment.left or comment.is_answered) then
    set_step(comment, 'answer')
  end
  save_comment(comment)
end

-- An edit gets no reply of its own, but may bring a phone.
function on.edited(event)
  if is_erased(event) then return end
  local comment = open_comment(event)
  comment.json, comment.has_phone = event.json, event.has_phone
  call('ZADD', comments_key('all'), rank(comment, comment.at), comment.id)
  -- An answered comment is not kept, but its mark is.
  if not comment.step and call('GET', answered_key(comment)) == digest(comment.id) then comment.is_answered = true end
  if comment.is_listed then list_for_staff(comment) end
  begin_hiding(comment, event.hiding)
  save_comment(comment)
end

function on.removed(event)
  local comment = load_comment(event.id)
  if comment and comment.step == 'send' and (comment.unknown_sends or 0) > 0 then
    -- Its reply may be arriving, and must then be recorded.
    comment.is_removed = true
    unlist(comment)
    finish_hiding(comment, nil)
    save_comment(comment)
  elseif comment then
    drop_comment(comment)
  end
  -- Its own webhook may still be on the way.
  call('SET', seen_key(event.id, 'added'), 1, 'PX', REMEMBER_SEEN)
end

for _, event in ipairs(args.events) do
  local seen = seen_key(event.id, event.version or event.kind)
  if call('EXISTS', seen) == 0 then
    on[event.kind](event)
    call('SET', seen, 1, 'PX', REMEMBER_SEEN)
  end
end
local excess = call('ZCARD', comments_key('all')) - MAX_KEPT_COMMENTS
if excess > 0 then drop_comments(call('ZRANGE', comments_key('all'), 0, excess - 1)) end
return outcome('done')
