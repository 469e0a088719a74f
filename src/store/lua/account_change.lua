-- Makes, changes or removes an account for the console, if the account is as it was read and an owner remains.
local log = prepare_shop_log(args.entry)
local stored = read_account(args.name)

local function count_owners()
  return #filter(call('HVALS', key(KEY_ACCOUNTS)), function(json) return is_owner(decode(json)) end)
end

if args.link then
  local link = live_link(args.link)
  if not link or (link.is_first and has_accounts()) then return outcome('link_gone') end
end
if args.owner and not is_owner(read_account(args.owner)) then return outcome('not_owner') end
if not is_same_account(stored, args.before) then return outcome('stale') end
local stays_owner = args.after and is_owner(decode(args.after))
if is_owner(stored) and not stays_owner and count_owners() == 1 then return outcome('last_owner') end

if args.link then call('HDEL', key(KEY_ACCOUNT_LINKS), args.link) end
write_account(args.name, args.after)
log()
return outcome('done')
