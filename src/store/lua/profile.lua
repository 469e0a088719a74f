-- Replaces the shop's profile, unless someone else has since it was read. An edit is also logged and kept for undoing.
local PROFILE, HISTORY = key(KEY_PROFILE), key(KEY_PROFILE, 'history')
local log = args.edit and prepare_shop_log(args.edit.entry)

if (call('HGET', PROFILE, PROFILE_VERSION) or '') ~= args.replaces then return outcome('outdated') end
for _, file in ipairs(args.added) do
  if call('EXISTS', key(KEY_FILE, file)) == 0 then return outcome('file_missing') end
end

for _, file in ipairs(args.added) do call('PERSIST', key(KEY_FILE, file)) end
-- Not at once, since a backup or an open form may still need it.
for _, file in ipairs(args.dropped) do call('EXPIRE', key(KEY_FILE, file), args.grace_seconds) end
call('HSET', PROFILE, PROFILE_VERSION, args.version, PROFILE_DATA, args.data)
if log then
  call('LPUSH', HISTORY, args.edit.revision)
  call('LTRIM', HISTORY, 0, args.edit.max_kept - 1)
  -- Every turn reads this version, and so learns of the edit.
  call('HSET', key(KEY_SETTINGS), SETTING_VERSION, string.format('%d', stamp()))
  log()
end
return outcome('saved')
