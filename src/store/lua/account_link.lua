-- Adds or withdraws a one-time link.
local on = {}

-- Each gives why it refuses, or nothing. A reset link replaces the account's earlier one.
function on.add()
  local link = prune(decode(args.link))
  if link.is_first and has_accounts() then return 'stale' end
  if link.account and not is_same_account(read_account(link.account), args.account) then return 'stale' end
  drop_links(function(other) return link.account and other.account == link.account end)
  call('HSET', key(KEY_ACCOUNT_LINKS), link.id, args.link)
end

function on.withdraw()
  if not live_link(args.id) then return 'link_gone' end
  call('HDEL', key(KEY_ACCOUNT_LINKS), args.id)
end

local log = args.entry and prepare_shop_log(args.entry)
if args.owner and not is_owner(read_account(args.owner)) then return outcome('not_owner') end
local refusal = on[args.operation]()
if refusal then return outcome(refusal) end
if log then log() end
return outcome('done')
