#include "base/identity.h"

#include <grp.h>
#include <pwd.h>
#include <search.h>

#include "base/amount.h"
#include "base/buffer.h"
#include "base/scan.h"

struct identity {
	uint32_t id;
	bool named;
	struct buffer name;
};

static void *users;
static void *groups;

static int compare_identities(const void *a, const void *b)
{
	return COMPARE(((const struct identity *)a)->id, ((const struct identity *)b)->id);
}

static const struct identity *remembered(void **tree, uint32_t id, const char *(*look_up)(uint32_t))
{
	struct identity *const *const found =
		tfind(&(struct identity){.id = id}, tree, compare_identities);

	if (found)
		return *found;
	struct identity *const entry = alloc_zeroed(1, sizeof *entry);
	const char *const name = look_up(id);
	entry->id = id;
	entry->named = name != NULL;
	if (name)
		buffer_add(&entry->name, name);
	else
		buffer_add_number(&entry->name, id);
	if (!tsearch(entry, tree, compare_identities))
		alloc_failed();
	buffer_text(&entry->name);
	return entry;
}

static const char *look_up_user(uint32_t uid)
{
	const struct passwd *const user = getpwuid(uid);
	return user ? user->pw_name : NULL;
}

static const char *look_up_group(uint32_t gid)
{
	const struct group *const group = getgrgid(gid);
	return group ? group->gr_name : NULL;
}

const char *identity_user(uint32_t uid)
{
	return remembered(&users, uid, look_up_user)->name.bytes;
}

bool identity_has_name(uint32_t uid)
{
	return remembered(&users, uid, look_up_user)->named;
}

const char *identity_group(uint32_t gid)
{
	return remembered(&groups, gid, look_up_group)->name.bytes;
}

bool identity_find_uid(const char *user, uint32_t *uid)
{
	const struct passwd *const entry = getpwnam(user);

	if (entry)
		*uid = entry->pw_uid;
	return entry || parse_u32(user, uid);
}
