package privacy

import (
	"path"
	"slices"
	"strings"
)

// Everything in this file is in lower case.
var (
	internalFolders = setOf(".git .hg .jj .svn .snek")
	commitMessages  = setOf("commit_editmsg merge_msg squash_msg tag_editmsg")

	secretFolders = setOf(".ssh .aws .azure .gnupg .kube .password-store .secrets")
	secretNames   = setOf(`.env .envrc .flaskenv .dev.vars .netrc _netrc .npmrc .yarnrc.yml .pypirc .pgpass .my.cnf
		.htpasswd .git-credentials .dockercfg .s3cfg .boto .vault-token .vault_pass .authinfo .terraformrc
		kubeconfig wp-config.php local.settings.json`)
	secretSuffixes = strings.Fields(`.env .pem .key .p8 .p12 .pfx .ppk .jks .keystore .kdbx .gpg .age .ovpn
		.tfvars .tfvars.json .tfstate .kubeconfig .secrets`)
	// secretPaths are innocent names in telling places. A final slash takes the whole folder.
	secretPaths = strings.Fields(`/.docker/config.json /.config/gcloud/ /.config/gh/hosts.yml /.config/github-copilot/
		/.config/rclone/ /.config/snek/ /.m2/settings.xml /.composer/auth.json /etc/shadow /etc/ssl/private/`)

	// A data file, unlike source code, is secret if its name or its folder has one of these words.
	dataExtensions = setOf(".json .jsonc .yaml .yml .toml .ini .cfg .conf .properties .xml .csv .txt .enc")
	secretWords    = setOf("secret secrets credential credentials passwords")
	dataPrefixes   = strings.Fields("id_rsa id_dsa id_ecdsa id_ed25519 service-account-key service_account serviceaccountkey")

	backupSuffixes = strings.Fields("~ .bak .backup .old .orig .save .swp .tmp")
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func inFolder(file string, folders map[string]bool) bool {
	dir, _ := path.Split(file)
	for name := range strings.SplitSeq(dir, "/") {
		if folders[name] {
			return true
		}
	}
	return false
}

func isCommitMessage(rel string) bool {
	return commitMessages[path.Base(rel)] && strings.Contains("/"+rel, "/.git/")
}

func isInternal(rel string) bool { return inFolder(rel, internalFolders) && !isCommitMessage(rel) }

func isSecret(folder, rel string) bool {
	whole := folder + "/" + rel
	if inFolder(whole, secretFolders) {
		return true
	}
	for _, place := range secretPaths {
		if strings.HasSuffix(whole, place) || strings.HasSuffix(place, "/") && strings.Contains(whole, place) {
			return true
		}
	}
	name := path.Base(rel)
	for _, suffix := range backupSuffixes {
		name = strings.TrimSuffix(name, suffix)
	}
	return isSecretName(name) || isData(name) && (hasSecretWord(name) || inFolder(rel, secretWords))
}

func isSecretName(name string) bool {
	for _, env := range []string{".env.", ".env-", ".env_", ".envrc."} {
		if strings.HasPrefix(name, env) {
			return true
		}
	}
	isHistory := strings.HasPrefix(name, ".") && strings.HasSuffix(name, "_history")
	return isHistory || secretNames[name] || slices.ContainsFunc(secretSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func isData(name string) bool {
	extension := path.Ext(strings.TrimPrefix(name, "."))
	return extension == "" || dataExtensions[extension]
}

func hasSecretWord(name string) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if secretWords[word] {
			return true
		}
	}
	return slices.ContainsFunc(dataPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
