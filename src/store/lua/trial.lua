-- Writes for an owner's trial chat, which is in no list and no queue.
local on = {}

-- Stores the chat, unless it has changed since it was read.
function on.save()
  local trial = key(KEY_TRIAL, args.owner)
  if (call('HGET', trial, 'revision') or '') ~= args.was then return 'unchanged' end
  call('HSET', trial, 'revision', args.revision, 'chat', args.chat)
  call('PEXPIRE', trial, DAY)
  return 'changed'
end

-- Logs events for the whole shop, and counts their cost towards the day.
function on.audit()
  local shop = load(SHOP) or create(SHOP)
  for _, entry in ipairs(args.entries) do append(shop, entry) end
  save(shop)
  count_today(FIGURE_MICRO_USD, math.floor(args.usd * 1e6 + 0.5))
  return 'changed'
end

return outcome(on[args.operation]())
