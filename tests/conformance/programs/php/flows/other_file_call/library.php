<?php

namespace Shop\Library;

function take($first, $second)
{
    sink($first); // safe
    sink($second); // flow
}

class Reader
{
    public static function fetch()
    {
        return source();
    }

    public function fixed($value)
    {
        return 'fixed';
    }
}
