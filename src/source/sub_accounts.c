#include "source/sub_accounts.h"

#include <string.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "config/slurm_user.h"
#include "reader/database/catalog.h"
#include "select/account_tree.h"
#include "source/slurm_command.h"
#include "source/slurmdbd_settings.h"

/* A large site has many associations, and the answer is no use without them all. */
enum { SACCTMGR_SECONDS = 60 };

struct expansion {
	const struct selection *selection;
	/* The accounts that were named, as Slurm spells them, and then those with all below them.
	 */
	struct words named;
	struct words all;
};

static void expand_in(struct expansion *expansion, struct account_tree *tree)
{
	const struct words *const patterns = &expansion->selection->lists[LIST_ACCOUNTS];
	struct words roots = {0};

	for (size_t i = 0; i < tree->accounts.count; i++) {
		if (selection_names_account(patterns, tree->accounts.items[i])) {
			words_add(&roots, tree->accounts.items[i]);
			words_add(&expansion->named, tree->accounts.items[i]);
		}
	}
	/* Every account lies below root, and a list of them all could be too long to use. */
	if (words_contain(&roots, "root"))
		words_add_once(&expansion->all, "*");
	else
		account_tree_add_below(tree, &roots, &expansion->all);
	words_free(&roots);
	account_tree_free(tree);
}

static bool ask_database(const struct settings *settings, struct expansion *expansion,
			 struct error *error)
{
	struct db db = {.settings = settings};
	struct catalog catalog = {0};
	bool read = catalog_load(&catalog, &db, 0) &&
		    catalog_choose_clusters(&catalog, &db, expansion->selection);

	for (size_t i = 0; read && i < catalog.clusters.count; i++) {
		struct account_tree tree = {0};

		if (!catalog.clusters.items[i].chosen)
			continue;
		buffer_printf(&db.sql, "SELECT acct,parent_acct FROM %s WHERE `user`=''",
			      catalog.clusters.items[i].association_table);
		read = db_query(&db, account_tree_add_row, &tree);
		expand_in(expansion, &tree);
	}
	if (!read)
		*error = db.error;
	catalog_free(&catalog);
	db_free(&db);
	return read;
}

/* Lines of "cluster|account|parent", in which each cluster's stand together. */
static void expand_in_lines(struct expansion *expansion, struct words *lines)
{
	struct account_tree tree = {0};
	const char *cluster = "";

	for (size_t i = 0; i < lines->count; i++) {
		char *rest = lines->items[i];
		const char *const own_cluster = strsep(&rest, "|");
		const char *const account = strsep(&rest, "|");

		if (strcmp(cluster, own_cluster) != 0)
			expand_in(expansion, &tree);
		cluster = own_cluster;
		account_tree_add_row(&tree, (const char *const[]){account, rest});
	}
	expand_in(expansion, &tree);
}

/*
 * slurmdbd then shows a plain member only the accounts from root down to the member's own. Where
 * jobs are private too, those hold every job that the member may see.
 */
static void warn_if_tree_is_private(struct site *site)
{
	struct settings shown = {0};

	if (slurmdbd_settings_ask(&shown, &site->of_slurmdbd) &&
	    !slurm_user_or_root(&shown, getuid()) &&
	    strcasestr(shown.text[SETTING_PRIVATE_DATA], "user") &&
	    settings_number(&shown, SETTING_PRIVATE_DATA) == 0)
		print_diagnostic("PrivateData=users hides sub-accounts from all but their members, "
				 "coordinators and operators; name any that are missing with -A");
	settings_free(&shown);
}

static bool ask_sacctmgr(struct site *site, struct expansion *expansion, struct error *error)
{
	const struct selection *const selection = expansion->selection;
	const char *const local =
		selection->lists[LIST_CLUSTERS].count
			? NULL
			: cluster_facts_identity(&site->facts)->text[SETTING_CLUSTER_NAME];
	struct buffer clusters = {0};
	struct words arguments = {0};
	struct words lines = {0};
	struct child child;

	if (!(selection->terms.flags & SELECT_ALL_CLUSTERS) &&
	    (local || selection->lists[LIST_CLUSTERS].count)) {
		buffer_printf(&clusters, "cluster=%s", local ? local : "");
		words_join(&selection->lists[LIST_CLUSTERS], ",", &clusters);
		words_add_buffer(&arguments, &clusters);
	}
	slurm_command_start(
		&child,
		"sacctmgr -nP show assoc withdeleted format=Cluster,Account,ParentName user=",
		&arguments);
	child_collect(&child, 1, SACCTMGR_SECONDS);
	const bool answered =
		child.succeeded || fail(error,
					"--sub-accounts needs sacctmgr, which failed: %s; name "
					"each account with -A instead",
					buffer_text(&child.message));

	if (answered)
		warn_if_tree_is_private(site);
	words_split(&lines, buffer_text(&child.output), "\n");
	expand_in_lines(expansion, &lines);
	child_free(&child);
	words_free(&lines);
	words_free(&arguments);
	return answered;
}

/* An account that is hidden must not pass for one with nothing below it. */
static bool all_were_found(const struct expansion *expansion, struct error *error)
{
	const struct words *const patterns = &expansion->selection->lists[LIST_ACCOUNTS];

	for (size_t i = 0; i < patterns->count; i++) {
		const struct words one = {.items = &patterns->items[i], .count = 1};
		bool found = false;

		for (size_t j = 0; !found && j < expansion->named.count; j++)
			found = selection_names_account(&one, expansion->named.items[j]);
		if (!found)
			return fail(error,
				    "found no account '%.100s' for --sub-accounts to look below; "
				    "check the "
				    "name and -M, or if PrivateData hides it, name each account "
				    "with -A",
				    patterns->items[i]);
	}
	return true;
}

bool sub_accounts_add(struct site *site, struct selection *selection, struct error *error)
{
	struct expansion expansion = {.selection = selection};

	if (!site_choose_source(site, error))
		return false;
	/* The privileged reader gives only jobs, so its callers ask slurmdbd, which applies
	 * PrivateData. */
	const struct settings *const database = site_database_settings(site);
	bool known_tree = database && ask_database(database, &expansion, error);

	if (!database || (!known_tree && site_may_turn_to_sacct(site, error)))
		known_tree = ask_sacctmgr(site, &expansion, error);
	known_tree = known_tree && all_were_found(&expansion, error);
	words_free(&selection->lists[LIST_ACCOUNTS]);
	selection->lists[LIST_ACCOUNTS] = expansion.all;
	words_free(&expansion.named);
	return known_tree;
}
