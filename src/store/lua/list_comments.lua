-- A page of the comments that are listed for staff: those with a phone first, then the newest.
local items, waiting = {}, 0
for index, id in ipairs(call('ZRANGE', comments_key('listed'), args.from, args.from + args.count - 1, 'REV')) do
  local comment = load_comment(id)
  local c = load(chat_of(comment))
  items[index] = {
    comment = comment.json, version = digest(comment.json), post_text = comment.post_text, has_phone = comment.has_phone,
    hiding = comment.hiding, hide_cause = comment.hide_cause, left = comment.left, cause = comment.cause,
    is_answered = comment.is_answered, is_waiting = comment.step ~= nil,
    conversation = c and (c.last_heard or c.history[1]) and c.no or nil,
  }
end
for _, channel in ipairs(args.channels) do waiting = waiting + call('ZCARD', comments_key('due', channel)) end
local without_phone = call('ZCOUNT', comments_key('listed'), '-inf', PHONE_RANK)
local newest = call('ZRANGE', comments_key('listed'), PHONE_RANK, '-inf', 'BYSCORE', 'REV', 'LIMIT', 0, 1, 'WITHSCORES')[2]
return reply({ items = items, waiting = waiting, without_phone = without_phone, newest = tonumber(newest or 0) })
