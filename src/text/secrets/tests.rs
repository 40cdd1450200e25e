//! Every value here is made up. `§` stands for a random one, so that no scanner takes this file for a leak.

use super::{MASK, mask, real};

const RANDOM: [&str; 2] = ["Hv4nQx8b", "Ld3wZc6tRm9y"];

#[test]
fn a_value_after_a_label_is_masked() {
    let lines = [
        "API_KEY=§",
        "client_secret: §",
        "export JWT_SECRET_PROD='§'",
        "The admin password is `§`.",
        "The password for the staging box is §.",
        "**Token (CI):** §",
        "| password | § |",
        "| Service | API key |\n|---|---|\n| mail | `§` |",
        "{\"apiKey\": \"§\"}",
        "deploy --token § --yes",
        "https://shopcorp.io/feed?access_token=§&page=2",
        "X-Api-Key: §",
        "The password was reset to § today.",
        "`§` is the admin password.",
        "Log in with admin / `§` (user / password).",
        "Das Passwort lautet §.",
        "## Password\n\n`§`",
        "- name: DB_PASSWORD\n  value: §",
        "aws configure set aws_secret_access_key §",
        "gh secret set LEDGER_TOKEN --body §",
        "curl -s -u admin:§ https://api.shopcorp.io",
        "mysql -h db -uroot -p§ shop",
        "sshpass -p '§' ssh box",
        "CREATE USER shop IDENTIFIED BY '§';",
        "Server=db;Password=§;Pooling=true",
        "<password>§</password>",
        "secret:\n  §",
        "密钥为§，不要外传",
        "Пароль от базы: §",
        "비밀번호는 §",
        "The secret that we sign all cookies with is `§`.",
        "| Stripe key | prod | `§` |",
        "The token:\n\n```\n§\n```",
        "Das Passwort lautet `§`.",
        "The password was changed last week to **§**.",
        "postgres://shop:$§@db.shopcorp.io/shop",
        "postgres://shop:%§@db.shopcorp.io/shop",
    ];
    for line in lines {
        let text = line.replace('§', &RANDOM.concat());
        let masked = mask(&text);
        assert!(masked.contains(MASK) && !masked.contains(RANDOM[1]), "{line}: {masked}");
        assert_eq!(mask(&masked), masked);
    }
}

#[test]
fn a_weak_password_counts() {
    let lines = [
        "- **root 密码：`70331§8264`**",
        "The wifi password is Tulip§2031!",
        "user=ops pass=Tulip§2031",
        "MYSQLPASSWORD=marzi§pantree",
        "redis://admin:§admin@cache.shopcorp.io",
        "mysql://root:§password@10.2.0.14/shop",
        "curl -u admin:§admin123 https://ci.shopcorp.io",
    ];
    for line in lines {
        assert_eq!(real(&line.replace('§', "")).len(), 1, "{line}");
    }
}

#[test]
fn names_placeholders_and_defaults_are_no_secrets() {
    let lines = [
        "The password is read from `DB_PASSWORD`, and the API key is kept in the vault.",
        "API_KEY=$STRIPE_KEY, token: ${{ secrets.NPM_TOKEN }}, PASSWORD=%DB_PASS%, secret=<your secret>",
        "password: process.env.DB_PASSWORD2, token = get_oauth2_token(user), key: sha256HexDigestOfBody",
        "POSTGRES_PASSWORD=postgres, PASSWORD=Password123!, password: required, password: bcrypt12",
        "postgres://shop:shop_dev_password@localhost:5432/shop",
        "postgres://app:app@localhost/shop, amqp://user:password@mq.shopcorp.io, https://ci:$CI_TOKEN@git.shopcorp.io",
        "All tests pass: 3f2a9c1d. The primary key is 0b9e6c1a-52f4-4d7e-9a31-6c8d2e7f4b10.",
        "The key is in `config/v2/x509/signing.pem`; token_file=/run/secrets/k8s7x2",
        "curl -u $USER:$PASS https://api.shopcorp.io; mysql -u root -p shop; docker run -p 8080:80",
        "| Key | Meaning |\n|---|---|\n| `max_upload_size_mb_v2` | the limit |",
        "The polish pass (e41bc07) changed 14 files: pass=0.9512, pass=second.",
        r"Search for `(token|secret|password)\s*[:=]\s*\S+`, and for key=[A-Za-z0-9]{32}.",
        "Key decision: AES-256-GCM. Max tokens: 128000. Token TTL is 3600s.",
    ];
    for line in lines {
        assert_eq!(mask(line), line);
    }
}

#[test]
fn nearly_every_generated_key_is_known() {
    let letters = "abcdefghijklmnopqrstuvwxyz";
    let base62 = format!("{letters}{}0123456789", letters.to_uppercase());
    let alphabets = [
        "0123456789abcdef".to_string(),
        format!("{letters}0123456789"),
        format!("{base62}+/"),
        format!("{base62}-_"),
        base62,
    ];
    let mut state = 7_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    for (alphabet, length) in alphabets.iter().flat_map(|alphabet| [20, 32, 44].map(|length| (alphabet, length))) {
        let mut missed = Vec::new();
        for _ in 0..300 {
            let key = String::from_iter((0..length).map(|_| char::from(alphabet.as_bytes()[below(alphabet.len())])));
            missed.extend(real(&format!("api_key: {key}")).is_empty().then_some(key));
        }
        assert!(missed.len() <= 3, "{missed:?}");
    }
}
