-- Staff accounts and one-time links. An account is named by its name in lower case.
--
-- KEY_ACCOUNT_LINKS holds each link as JSON, by its id. The scripts read these fields:
--   expires_at  when it stops working
--   maker       the owner who made it, unless a command did
--   account     the account whose password it resets, if it does
--   is_first    it makes the first account

local function read_json_field(hash, field)
  local stored = call('HGET', key(hash), field)
  return stored and prune(decode(stored)) or nil
end

local function read_account(name) return read_json_field(KEY_ACCOUNTS, name) end

local function is_owner(account) return account ~= nil and account.role == ROLE_OWNER end

local function has_accounts() return call('EXISTS', key(KEY_ACCOUNTS)) == 1 end

-- Whether two readings of an account agree. Either may be nil.
local function is_same_account(a, b)
  if not (a and b) then return a == b end
  return a.role == b.role and a.password_hash == b.password_hash and (a.recovery or {}).digest == (b.recovery or {}).digest
end

local function live_link(id)
  local link = read_json_field(KEY_ACCOUNT_LINKS, id)
  return link and link.expires_at > now and link or nil
end

-- Deletes the links that have expired, and those that `is_void` picks.
local function drop_links(is_void)
  for _, id in ipairs(call('HKEYS', key(KEY_ACCOUNT_LINKS))) do
    local link = live_link(id)
    if not link or is_void(link) then call('HDEL', key(KEY_ACCOUNT_LINKS), id) end
  end
end

-- Stores an account's JSON, or removes the account if that is nil, and ends the links that this makes void.
-- A reset link ends with any change, or one made for staff could come to open an owner's account.
local function write_account(name, json)
  if json then
    call('HSET', key(KEY_ACCOUNTS), name, json)
  else
    call('HDEL', key(KEY_ACCOUNTS), name)
    call('DEL', key(KEY_TRIAL, name))
  end
  local may_make_links = is_owner(read_account(name))
  drop_links(function(link) return link.is_first or link.account == name or (link.maker == name and not may_make_links) end)
end
