//! Which of the project's files a model may see, and a receipt may quote.

use super::Project;
use crate::agents::instructions;
use crate::git::Id;
use crate::text::{paths, pattern};

impl Project {
    /// Whether a file's text may go into a brief or a receipt. A link may lead anywhere.
    pub fn may_quote(&self, path: &str) -> bool {
        self.entry_of(path).is_some_and(|entry| entry.is_file())
            && (!self.is_on_disk || crate::folders::real(&self.root.join(path)) == self.root.join(path))
            && self.may_show(path)
    }

    /// The same for a version that the project need not have now.
    pub fn may_show(&self, path: &str) -> bool {
        !self.is_memory(path)
            && instructions::loading_of(path).is_none()
            && !path.contains(crate::store::RECORDS)
            && !keeps_credentials(path)
            && !self.may_encrypt(path)
    }

    /// The blob of each committed file that may be quoted.
    pub fn quotable_files(&self) -> impl Iterator<Item = (&str, Id)> {
        let files = self.files.iter().zip(&self.entries).filter(|(path, _)| self.may_quote(path));
        files.map(|(path, entry)| (path.as_str(), entry.id))
    }
}

/// By its name, since a secret of an unknown shape would pass the mask. Code that handles secrets keeps none.
fn keeps_credentials(path: &str) -> bool {
    let name = paths::name(path);
    let by_name = pattern!(concat!(
        r"(?i-u)^(?:\.env(?:rc)?(?:[._-]|$)|[._](?:netrc|npmrc|pypirc|pgpass|yarnrc|dockercfg|s3cfg|boto|authinfo)",
        r"|\.(?:git-credentials|vault-token|dev\.vars|flaskenv|my\.cnf|mylogin\.cnf|pg_service\.conf|sentryclirc)",
        r"|id_(?:rsa|dsa|ecdsa|ed25519)|(?:pgpass\.conf|auth\.json|local\.settings\.json|wp-config\.php|shadow)$)",
        r"|htpasswd$|kubeconfig|\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|tfvars|tfstate|secrets?)",
        r"(?:\.(?:json|backup|bak|local))?$",
    ));
    let is_data = pattern!(r"(?i)^\.?[^.]*$|\.(?:json|ya?ml|toml|ini|cfg|conf|txt|csv|xml|properties)$").is_match(name);
    let says_so = pattern!(concat!(
        r"(?i-u)(?:^|[/._-])(?:credentials?|creds|secrets?|passwords?|api[_-]?keys?|(?:api|access|auth)[_-]token|vault[_-]?pass|service[_-]?account(?:[_-]?key)?)",
        r"(?:[/._-]|$)|(?:^|/)\.(?:aws|ssh|gnupg|docker|kube)/|(?:^|/)\.?tokens?(?:\.txt)?$|(?:^|/)token\.json$",
    ));
    let is_sample = pattern!(r"(?i-u)(?:^|[._-])(?:example|sample|template|dist)(?:[._-]|$)").is_match(name);
    (by_name.is_match(name) || (is_data && says_so.is_match(path))) && !is_sample
}

#[test]
fn files_of_credentials_are_known_by_name() {
    let keeping = ".envrc .env.production app/.pgpass .pypirc prod.auto.tfvars deploy/secrets/db.yml .aws/config \
        gcp/service-account.json client_secret_1.json distribution.key .token .vault_pass conf/api_token";
    let others = ".env.example src/secrets.rs auth/credentials.py design/tokens.json src/key.ts environment.yml";
    keeping.split(' ').for_each(|path| assert!(keeps_credentials(path), "{path}"));
    others.split(' ').for_each(|path| assert!(!keeps_credentials(path), "{path}"));
}
