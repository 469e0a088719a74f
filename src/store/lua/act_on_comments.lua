-- What staff do with the list of comments.
local BATCH = 100
local on = {}

function on.done()
  local comment = load_comment(args.id)
  if not comment or not comment.is_listed or digest(comment.json) ~= args.version then return 'unchanged' end
  unlist(comment)
  save_comment(comment)
  schedule_rewrite()
  return 'changed'
end

-- Takes off one batch of those without a phone that were listed when the page was read.
function on.clear()
  local up_to = math.min(args.up_to, PHONE_RANK)
  local ids = call('ZRANGE', comments_key('listed'), '-inf', up_to, 'BYSCORE', 'LIMIT', 0, BATCH)
  for _, id in ipairs(ids) do
    local comment = load_comment(id)
    unlist(comment)
    save_comment(comment)
  end
  if not ids[1] then return 'unchanged' end
  schedule_rewrite()
  return 'changed'
end

function on.retry()
  local comment = load_comment(args.id)
  if not comment or not comment.left or comment.left == LEFT_PICTURE then return 'unchanged' end
  comment.left, comment.cause, comment.at = nil, nil, now
  if not comment.hiding then unlist(comment) end
  set_step(comment, 'answer')
  save_comment(comment)
  return 'changed'
end

return outcome(on[args.operation]())
